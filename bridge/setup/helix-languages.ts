// Helix has no server for all languages, and a language's own list replaces its defaults. So each list is written out.
import { isDeepStrictEqual } from "node:util";
import { stringify } from "smol-toml";
import { HELIX_DRAFT_LANGUAGE } from "../../shared/editor-capabilities.ts";
import { isTable, splice, withEndingsOf } from "./files/edit.ts";
import { appendToml, parseToml, removeSection, type TomlSection, tomlSections } from "./files/toml.ts";

export const SERVER = "lookover";
const KEY = "language-servers";
const MARK = " # listed by `lookover setup`";

/** The servers that each language has where the file names none. */
export type Inherited = Map<string, unknown[]>;

export interface Language {
  name: string;
  servers?: unknown[];
}

export function languagesIn(text: string): Language[] {
  const { language } = parseToml(text);
  return (Array.isArray(language) ? language : [])
    .filter(isTable)
    .map((entry) => ({ name: String(entry.name), servers: Array.isArray(entry[KEY]) ? entry[KEY] : undefined }));
}

export function hasOurs({ servers }: Language): boolean {
  return servers?.some((server) => server === SERVER || (isTable(server) && server.name === SERVER)) ?? false;
}

function entriesIn(text: string): (Language & TomlSection & { body: string })[] {
  const entries = tomlSections(text).flatMap((section) => {
    const body = text.slice(section.start, section.end);
    return languagesIn(body).map((language) => ({ ...language, ...section, body }));
  });
  if (entries.length < languagesIn(text).length) throw new Error("its languages are not [[language]] tables");
  return entries;
}

/** Lists are written in many ways. Of some edits, this takes the first after which the entry reads as it should. */
function editThatGives(servers: unknown[], body: string, candidates: string[]): string {
  const [entry] = parseToml(body).language as object[];
  const found = candidates.find((candidate) => {
    try {
      return isDeepStrictEqual(parseToml(candidate), { language: [{ ...entry, [KEY]: servers }] });
    } catch {
      return false;
    }
  });
  if (found === undefined) throw new Error(`the ${KEY} of ${languagesIn(body)[0]?.name} cannot be edited`);
  return found;
}

/** Ours comes last, so that the language's own code actions stay at the top of the menu. */
function listLine(inherited: unknown[]): string {
  return `${stringify({ [KEY]: [...inherited, SERVER] }).trim()}${MARK}\n`;
}

function withOurs({ servers, body }: Language & { body: string }, inherited: unknown[] | undefined): string {
  if (!servers)
    return inherited ? body + withEndingsOf(body, (body.endsWith("\n") ? "" : "\n") + listLine(inherited)) : body;
  const item = `${servers.length > 0 ? ", " : ""}"${SERVER}"`;
  const candidates = [...body.matchAll(/["'}[]/g)].map(({ index }) => splice(body, index + 1, index + 1, item));
  return editThatGives([...servers, SERVER], body, candidates);
}

export function addToLanguages(text: string, inherited: Inherited): string {
  const entries = entriesIn(text);
  const edited = entries
    .filter((entry) => !hasOurs(entry))
    .reduceRight(
      (rest, entry) => splice(rest, entry.start, entry.end, withOurs(entry, inherited.get(entry.name))),
      text,
    );
  return [...inherited]
    .filter(([name]) => !entries.some((entry) => entry.name === name))
    .reduce(
      (rest, [name, servers]) => appendToml(rest, `[[language]]\nname = "${name}"\n${listLine(servers)}`),
      edited,
    );
}

export function removeFromLanguages(text: string, inherited: Inherited): string {
  return entriesIn(text).reduceRight((rest, entry) => {
    const { name, servers, body, start, end } = entry;
    if (!servers?.includes(SERVER)) return rest;
    const others = servers.filter((server) => server !== SERVER);
    const unlisted = body.replace(new RegExp(`^${KEY} = .*${MARK}\\r?\\n?`, "m"), "");
    if (unlisted !== body && isDeepStrictEqual(others, inherited.get(name) ?? others)) {
      const onlyNamed = /^\[\[language\]\]\s+name = "[^"]*"\s*$/.test(unlisted);
      const hasSubtable = /^\s*\[+language\./.test(rest.slice(end).replace(/^\s*#.*/gm, ""));
      return onlyNamed && !hasSubtable ? removeSection(rest, entry) : splice(rest, start, end, unlisted);
    }
    const candidates = [`,[ \\t]*["']${SERVER}["']`, `["']${SERVER}["']\\s*,?[ \\t]*`].flatMap((pattern) =>
      [...body.matchAll(new RegExp(pattern, "g"))].map(({ 0: found, index }) =>
        splice(body, index, index + found.length),
      ),
    );
    return splice(rest, start, end, editThatGives(others, body, candidates).replace(MARK, ""));
  }, text);
}

const DRAFTS = `[[language]]
name = "${HELIX_DRAFT_LANGUAGE}"
scope = "source.${HELIX_DRAFT_LANGUAGE}"
file-types = [{ glob = "editor/drafts/????????/*.md" }]
soft-wrap = { enable = true }
auto-format = true # lets Lookover tell :wq from auto-save
${KEY} = ["${SERVER}"]
`;

const draftsEntry = (text: string): TomlSection | undefined =>
  entriesIn(text).find(({ name }) => name === HELIX_DRAFT_LANGUAGE);

export function addDraftLanguage(text: string): string {
  return draftsEntry(text) ? text : appendToml(text, DRAFTS);
}

export function removeDraftLanguage(text: string): string {
  const entry = draftsEntry(text);
  return entry ? removeSection(text, entry) : text;
}
