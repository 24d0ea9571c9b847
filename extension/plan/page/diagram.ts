import { DiagramDrawer, type Pictures, whyNotDrawn } from "../../../shared/markdown/diagrams.ts";
import { visibleLine } from "../../../shared/text/visible.ts";
import { button, element, isDark } from "./dom.ts";

/** The bundled worker, put here by the build: a webview can start one only from a blob. */
declare const DIAGRAM_WORKER: string;

/** Below this the labels are hard to read, so a wide picture opens at this size and scrolls. */
const SMALLEST_OPENING_SCALE = 0.8;
const ZOOM_STEP = 1.25;
const SCALES = { least: 0.05, most: 4 };

const script = URL.createObjectURL(new Blob([DIAGRAM_WORKER], { type: "text/javascript" }));
const drawer = new DiagramDrawer(() => new Worker(script));

/** An SVG shown as an image can run nothing and load nothing. */
function zoomable({ svg, width, height, page }: Pictures["svg"], source: string, room: number): Node[] {
  const image = element("img", `diagram ${page ?? ""}`);
  image.alt = source;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
  image.style.aspectRatio = `${width} / ${height}`;
  const frame = element("div", "diagram-frame", image);
  let scale = 1;
  const zoomTo = (wanted: number): void => {
    const middle = (frame.scrollLeft + frame.clientWidth / 2) / scale;
    scale = Math.min(SCALES.most, Math.max(SCALES.least, wanted));
    image.style.width = `${Math.floor(width * scale)}px`;
    frame.scrollLeft = middle * scale - frame.clientWidth / 2;
  };
  zoomTo(Math.min(1, Math.max(SMALLEST_OPENING_SCALE, room / width)));
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(scale * ZOOM_STEP ** (-event.deltaY / 100));
  });
  const controls = [
    button("Zoom in", "", () => zoomTo(scale * ZOOM_STEP), "plain"),
    button("Zoom out", "", () => zoomTo(scale / ZOOM_STEP), "plain"),
    button("Fit", "", () => zoomTo(Math.min(1, frame.clientWidth / width)), "plain"),
  ];
  return [element("div", "zoom quiet", ...controls), frame];
}

/** Puts the picture in place of its source, which folds away, or says above the source why there is none. */
export async function showDiagram(pre: HTMLElement, source: string): Promise<void> {
  const room = pre.offsetWidth || document.body.clientWidth;
  const width = Math.round(room / SMALLEST_OPENING_SCALE);
  const { picture, reason } = await drawer.draw({ format: "svg", source, width, dark: isDark() });
  if (!picture) return pre.before(element("div", "quiet not-drawn", visibleLine(whyNotDrawn(reason))));
  const folded = element("details", "source", element("summary", "", "Source"));
  folded.open = picture.incomplete;
  const notes = picture.notes.map((note) => element("div", "quiet", visibleLine(note)));
  pre.replaceWith(...zoomable(picture, source, room), ...notes, folded);
  folded.append(pre);
}
