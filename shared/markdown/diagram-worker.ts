// The entry point of the thread in which Mermaid runs. Nothing else imports the library.
import mermaid, { MermaidError, type TextRenderOptions, type Warning } from "mermaid";
import { messageOf } from "../errors.ts";
import type { DiagramRequest, Drawing, Pictures, Remarks } from "./diagrams.ts";

declare const self: {
  onmessage(event: { data: DiagramRequest }): void;
  postMessage(answer: Drawing<Pictures[keyof Pictures]>): void;
};

const NOT_WORTH_SAYING = /^(ASCII_TOO_WIDE|ICON_UNAVAILABLE|CONFIG_|THEME_|STYLE_(PROPERTY|VALUE)|LOOK_|CURVE_|ELK_)/;
const ABOUT_LOOKS = /^(ASCII_SHAPE|ICON_|MARKDOWN_|HTML_|MATH_|LAYOUT_)/;
const LOOKS = ["style", "icon", "image", "animation", "curve", "offset", "layout"];
const OWN_COLORS = /(^|;)[ \t]*(style|classDef|linkStyle|rect|box|Update\w+Style)\b|themeVariables/m;
/** Mermaid's dark theme shades a gantt chart's days off in white, under white labels. */
const DARK_THEME = { theme: "dark", themeVariables: { excludeBkgColor: "#111111" } } as const;
/** Mermaid turns a wide flowchart downwards only for a window about this narrow. */
const TURNING_WIDTH = 400;
const MOST_CELLS = 200_000;

mermaid.initialize({ securityLevel: "stricter", limits: { maxEdges: 500, maxNodes: 500 } });

function noteFor({ code, feature, message }: Warning): string {
  if (code === "ASCII_ROUTE") return "Some arrows share a line.";
  if (feature === "style") return "Some of its colours and styles are not shown.";
  // The rest advises on plugins.
  return message.replace(/(\. [A-Z]|: install ).*/s, ".");
}

/** A warning that is not known to be about looks may mean that something was left out. */
function remarksOn(warnings: Warning[]): Remarks {
  const said = warnings.filter(({ code }) => !NOT_WORTH_SAYING.test(code));
  return {
    notes: [...new Set(said.map(noteFor))],
    incomplete: said.some(({ code, feature = "" }) => !ABOUT_LOOKS.test(code) && !LOOKS.includes(feature)),
  };
}

/** A state diagram's `[*]` has room for one line, so arrows into it, or out of it, merge. That shows no false link. */
function mergeAtStartOrEnd(source: string, { astIds = [] }: Warning): boolean {
  const transitions = source.split("\n").filter((line) => /^[^%]*-->/.test(line));
  const touching = astIds.map((id) => transitions[Number(/^edge(\d+)$/.exec(id)?.[1])] ?? "");
  return [/^\s*\[\*\]/, /--> *\[\*\]/].some((end) => touching.length > 1 && touching.every((line) => end.test(line)));
}

/** Lines that touch can show a link that is not there, so such a drawing is tried with more room, and then refused. */
async function drawText(source: string, width: number): Promise<Pictures["text"]> {
  const attempts: TextRenderOptions["ascii"][] = [{ maxWidth: width }, { padding: "roomy" }];
  for (const ascii of attempts) {
    const drawn = await mermaid.render("diagram", source, { format: "ascii", styled: true, ascii });
    if (!drawn.text.trim()) throw new Error("There is nothing in it to draw.");
    if (drawn.columns * drawn.rows > MOST_CELLS) throw new Error("It is too large to read as text.");
    if (drawn.warnings.some((one) => one.code === "ASCII_ROUTE" && !mergeAtStartOrEnd(source, one))) continue;
    return { rows: drawn.styledRows, ...remarksOn(drawn.warnings) };
  }
  throw new Error("As text, its lines would run into each other.");
}

/** An author's colours were chosen for the page of the diagram's own theme, so they keep that page. */
async function drawSvg(source: string, room: number, dark: boolean): Promise<Pictures["svg"]> {
  const { theme = "", themeVariables } = (await mermaid.parse(source)).config;
  const ownPage = theme.includes("dark") || themeVariables?.darkMode ? "dark" : "light";
  const page = theme || OWN_COLORS.test(source) ? ownPage : undefined;
  const config = (page ? page === "dark" : dark) ? DARK_THEME : undefined;
  const drawIn = (availableWidth: number) => mermaid.render("diagram", source, { config, availableWidth });
  const across = await drawIn(room);
  const turned = across.width > room && room > TURNING_WIDTH ? await drawIn(TURNING_WIDTH) : across;
  const { svg, width, height, warnings } = turned.width <= room ? turned : across;
  return { svg, width, height, page, ...remarksOn(warnings) };
}

function reasonFor(error: unknown): string {
  if (error instanceof MermaidError && error.code === "UNSUPPORTED_DIAGRAM")
    return "It does not begin with a kind of diagram that Mermaid knows.";
  return messageOf(error).replace(/\n.*/s, "");
}

self.onmessage = ({ data: { format, source, width, dark = false } }) => {
  (format === "text" ? drawText(source, width) : drawSvg(source, width, dark)).then(
    (picture) => self.postMessage({ picture }),
    (error: unknown) => self.postMessage({ reason: reasonFor(error) }),
  );
};
