import { beforeEach, expect, test } from "bun:test";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterTest } from "../../../test/support/cleanup.ts";
import { applyEdits, inspectEdits } from "./apply.ts";
import { jsonFile, parseJson } from "./json.ts";
import { OWN_MARK, ownFile } from "./own.ts";
import { parseToml, tomlFile } from "./toml.ts";

const ADD = { dryRun: false, remove: false };
const REMOVE = { dryRun: false, remove: true };

let dir: string;
let file: string;
beforeEach(() => {
  const top = fs.mkdtempSync(join(tmpdir(), "lookover-test-"));
  const outerHome = process.env.LOOKOVER_HOME;
  process.env.LOOKOVER_HOME = join(top, "state");
  dir = join(top, "home");
  file = join(dir, "settings");
  fs.mkdirSync(dir);
  afterTest(() => {
    if (outerHome === undefined) delete process.env.LOOKOVER_HOME;
    else process.env.LOOKOVER_HOME = outerHome;
    fs.rmSync(top, { recursive: true });
  });
});

const json = (path = file, command = "ours") =>
  jsonFile(path, [
    { at: ["servers", "lookover"], values: { command } },
    { at: ["hooks", "Stop"], item: { command }, isOurs: (item) => item?.command?.startsWith("ours") },
  ]);
const toml = (command = "ours") =>
  tomlFile(file, [{ at: ["servers", "lookover"], values: { command, env: { A: "b" } } }]);
const read = () => fs.readFileSync(file, "utf8");

const SAVED_JSON = {
  empty: "",
  "only a comment": "// later",
  "an empty object": "{}",
  "one line": '{"a":1,"hooks":{"Stop":[{"command":"mine"}]}}',
  "empty holders": '{\n  "hooks": { "Stop": [] },\n  "servers": {}\n}\n',
  "comments and trailing commas":
    '{\n\t// why\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t{ "command": "mine" }, // mine\n\t\t],\n\t}, /* , */\n}\n',
  "a comment after the last member": '{\n    "a": "}" // }\n}\n',
  "CRLF and a byte order mark": '\uFEFF{\r\n  "a": 1\r\n}\r\n',
};

test.each(Object.entries(SAVED_JSON))(
  "JSON saved as %s gets the entries once, and comes back as it was",
  (_, saved) => {
    fs.writeFileSync(file, saved);
    applyEdits([json()], ADD);
    const added = read();
    const settings = parseJson(added.replace("\uFEFF", ""));
    expect(settings.servers).toEqual({ lookover: { command: "ours" } });
    expect(settings.hooks.Stop.at(-1)).toEqual({ command: "ours" });
    for (const comment of saved.match(/\/\/.*|\/\*.*\*\//g) ?? []) expect(added).toContain(comment);
    expect(/(?<!\r)\n/.test(added)).toBe(!saved.includes("\r"));
    expect(applyEdits([json()], ADD)).toEqual(["Already set up: nothing to change"]);
    applyEdits([json(file, "ours, moved")], ADD);
    expect(read()).toBe(added.replaceAll("ours", "ours, moved"));
    applyEdits([json()], REMOVE);
    expect(read()).toBe(saved);
  },
);

test("removal keeps what the user changed after setup", () => {
  const saved = SAVED_JSON["comments and trailing commas"];
  fs.writeFileSync(file, saved);
  applyEdits([json()], ADD);
  fs.writeFileSync(file, read().replace("why", "because"));
  applyEdits([json()], REMOVE);
  expect(read()).toBe(saved.replace("why", "because"));
});

test("any layout of JSON keeps its values and comments through adding and removing", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", "/* c, */", "// c]\n");
  const tokens = ['{ "a" : [ 1 ] }', '{ "hooks" : { "Stop" : [ 1 , ] , } , }', '{ "servers" : { "x" : 1 } , "b" : 2 }'];
  const layouts = fc.tuple(fc.constantFrom(...tokens), fc.infiniteStream(gap));
  const property = fc.property(layouts, ([words, gaps]) => {
    const saved = words.replace(/ |$/g, () => gaps.next().value);
    const added = json().add(saved);
    expect(parseJson(added)).toMatchObject({ servers: { lookover: { command: "ours" } } });
    const removed = json().remove(added);
    expect(parseJson(removed)).toEqual(parseJson(saved));
    expect(removed.replace(/\s/g, "")).toBe(saved.replace(/\s/g, ""));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

const SAVED_TOML = {
  "no final newline": 'model = "m" # mine',
  "CRLF and a byte order mark": '\uFEFF[servers.mine]\r\ncommand = "x"\r\n',
  "a header inside a string": 'text = """\n[servers.lookover]\n# no comment"""\nlist = [\n  ["a"],\n]\n',
};

test.each(Object.entries(SAVED_TOML))("TOML with %s gets the table once, and comes back as it was", (_, saved) => {
  fs.writeFileSync(file, saved);
  applyEdits([toml()], ADD);
  expect(read()).toStartWith(saved);
  expect(parseToml(read().replace("\uFEFF", "")).servers.lookover).toEqual({ command: "ours", env: { A: "b" } });
  expect(applyEdits([toml()], ADD)).toEqual(["Already set up: nothing to change"]);
  expect(toml().remove(read().replace("\uFEFF", "")).trim()).toBe(saved.trim());
  applyEdits([toml()], REMOVE);
  expect(read()).toBe(saved);
});

test("a key that the user put into our table survives an update, and their later table survives removal", () => {
  fs.writeFileSync(file, "a = 1\n");
  applyEdits([toml()], ADD);
  const theirs = "\n# theirs\n[other]\nb = 2\n";
  fs.writeFileSync(file, read().replace("command =", "trust = true\ncommand =") + theirs);
  applyEdits([toml("moved")], ADD);
  expect(parseToml(read()).servers.lookover).toMatchObject({ command: "moved", trust: true });
  applyEdits([toml()], REMOVE);
  expect(read()).toBe(`a = 1\n${theirs}`);
});

test("any order of TOML lines keeps its values through adding and removing", () => {
  const pieces = [
    "# [x]",
    "",
    "[one]",
    "[[two]] # c",
    ' [ servers . "x y" ]',
    "a = [\n[1],\n]",
    "b = '''\n[c]\n# d'''",
  ];
  const property = fc.property(fc.shuffledSubarray(pieces), fc.constantFrom("\n", "\r\n"), (lines, ending) => {
    const saved = `${lines.join("\n")}\n`.replaceAll("\n", ending);
    expect(toml().remove(toml("moved").add(toml().add(saved)))).toBe(saved);
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test("a symlink stays a symlink, and its target keeps its mode", () => {
  const target = join(dir, "dotfile");
  fs.writeFileSync(target, "{}\n", { mode: 0o600 });
  fs.symlinkSync("dotfile", file);
  applyEdits([json()], ADD);
  expect(fs.readlinkSync(file)).toBe("dotfile");
  expect(fs.readFileSync(target, "utf8")).toContain("lookover");
  expect(fs.statSync(target).mode & 0o777).toBe(0o600);
});

test("removal takes away the files and folders that setup created, and no file of the user's", () => {
  fs.writeFileSync(file, "the user's own");
  const edits = [json(join(dir, "a/b/new.json")), ownFile(join(dir, "a/c/own"), OWN_MARK), ownFile(file, OWN_MARK)];
  expect(applyEdits(edits, ADD)).toContain(`Left ${file} alone: it is not Lookover's`);
  applyEdits(edits, REMOVE);
  expect(fs.readdirSync(dir)).toEqual(["settings"]);
  expect(read()).toBe("the user's own");
});

test("a dry run shows the changed lines alone, and writes nothing", () => {
  const saved = '{\n  "key": "secret",\n  "a": 1\n}\n';
  fs.writeFileSync(file, saved);
  const shown = applyEdits([json()], { dryRun: true, remove: false }).join("\n");
  expect(shown).toStartWith(`Would change ${file}\n@@`);
  expect(shown).toContain('+  "servers": {');
  expect(shown).not.toContain("secret");
  expect(read()).toBe(saved);
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', json, "line 3 is not JSON (comma expected)"],
  ['{ "hooks": [] }', json, '"hooks" is not an object'],
  ["[]", json, "it does not hold a JSON object"],
  [Buffer.from('{"a":"é"}', "latin1"), json, "it is not saved as UTF-8"],
  ["a = 1\nb = ", toml, "line 2 is not TOML"],
  ["servers = { mine = 1 }", toml, "[servers.lookover] cannot be added"],
])("a file that cannot be edited is named, and no other is written: %#", (saved, edit, cause) => {
  fs.writeFileSync(file, saved);
  expect(() => applyEdits([json(join(dir, "other.json")), edit()], ADD)).toThrow(`${file}: ${cause}`);
  expect(fs.readdirSync(dir)).toEqual(["settings"]);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(saved));
});

test("a file that cannot be written leaves the others as they were", () => {
  fs.symlinkSync("nowhere", join(dir, "broken"));
  const edits = [json(join(dir, "a/new.json")), json(join(dir, "broken/settings.json"))];
  expect(() => applyEdits(edits, ADD)).toThrow("cannot write");
  expect(fs.readdirSync(dir)).toEqual(["broken"]);
});

test("inspection tells apart absent, current and outdated entries", () => {
  expect(inspectEdits([json()], "set up")).toEqual({ installed: false, faults: [] });
  applyEdits([json()], ADD);
  expect(inspectEdits([json()], "set up")).toEqual({ installed: true, faults: [] });
  expect(inspectEdits([json(file, "ours, moved")], "set up").faults).toEqual([
    { ok: false, text: `${file} is out of date`, fix: "run `set up`" },
  ]);
});
