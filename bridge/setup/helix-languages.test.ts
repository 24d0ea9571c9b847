import { expect, test } from "bun:test";
import { addToLanguages, languagesIn, removeFromLanguages } from "./helix-languages.ts";

const INHERITED = new Map([["python", ["ty", "ruff"]]]);
const python = (rest: string) => `# mine\n[[language]]\nname = "python"\n${rest}`;
const servers = (text: string) => languagesIn(text).find(({ name }) => name === "python")?.servers;

test.each([
  ["no entry", "# mine\n", ["ty", "ruff"]],
  ["an entry with no list", python("auto-format = true\n\n[language.auto-pairs]\n'(' = ')'\n"), ["ty", "ruff"]],
  ["a list", python('language-servers = ["pyright"] # fast\nroots = ["x"]\n'), ["pyright"]],
  ["an empty list", python("language-servers = []\n"), []],
  ["a list of several lines", python("language-servers = [\n  'a', # \"first\"\n  'b',\n]\n"), ["a", "b"]],
  [
    "a list with a filter",
    python('language-servers = [{ name = "a", only-features = ["format"] }]\n'),
    [{ name: "a", "only-features": ["format"] }],
  ],
])("with %s, the language keeps its servers, and removal gives the text back", (_, lines, kept) => {
  for (const text of [lines, lines.replaceAll("\n", "\r\n")]) {
    const added = addToLanguages(text, INHERITED);
    expect(servers(added)).toEqual([...kept, "lookover"]);
    expect(addToLanguages(added, INHERITED)).toBe(added);
    expect(removeFromLanguages(added, INHERITED)).toBe(text);
  }
});

test("removal keeps a server that the person added to a list of ours", () => {
  const edited = addToLanguages("", INHERITED).replace('"ty"', '"mine"');
  expect(servers(removeFromLanguages(edited, INHERITED))).toEqual(["mine", "ruff"]);
});

test("languages written inline are refused", () => {
  expect(() => addToLanguages('language = [{ name = "python" }]\n', INHERITED)).toThrow("not [[language]] tables");
});
