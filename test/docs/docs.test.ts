import { expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { currentPages } from "../../scripts/generate-docs.ts";
import { parseConfig } from "../../shared/config/parse.ts";
import { COMMAND_GROUPS } from "../../tui/commands/table.ts";
import { Keymap } from "../../tui/widgets/keymap.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";

const page = (path: string) => readFileSync(join(PACKAGE_DIR, path), "utf8");
const examples = (path: string, language: string) =>
  [...page(path).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

test("the reference pages match the code; if not, run `npm run docs`", () => {
  for (const [path, text] of currentPages()) expect(readFileSync(path, "utf8")).toBe(text);
});

test("every link between pages leads to a file", () => {
  const pages = [...new Bun.Glob("docs/*.md").scanSync(PACKAGE_DIR), "README.md", "CONTRIBUTING.md"];
  const targets = pages.flatMap((path) =>
    [...page(path).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(path), target)),
  );
  expect(targets).toContain("docs/architecture.md");
  expect(targets.filter((target) => !existsSync(join(PACKAGE_DIR, target)))).toEqual([]);
});

test("the examples of configuration are valid", () => {
  const texts = ["docs/configuration.md", "docs/keys.md"].flatMap((path) => examples(path, "toml"));
  expect(texts).toHaveLength(2);
  for (const text of texts) expect(() => new Keymap(COMMAND_GROUPS, parseConfig(text, "example").keys)).not.toThrow();
});

test("the protocol's example client works on Node", async () => {
  const repo = new Repo({ "a.txt": "one\n" }).write({ "a.txt": "two\n" });
  writeFileSync(join(repo.dir, "client.mjs"), examples("docs/protocol.md", "js")[0]);
  symlinkSync(join(PACKAGE_DIR, "node_modules"), join(repo.dir, "node_modules"));
  const env = { ...repo.env, PATH: `${dirname(LOOKOVER)}:${repo.env.PATH}` };
  const client = Bun.spawn(["node", join(repo.dir, "client.mjs")], { cwd: repo.root, env });
  expect(await client.stdout.text()).toBe("modified a.txt\n");
  expect(await client.exited).toBe(0);
  expect(await repo.json(["comment", "list"])).toMatchObject([{ path: "a.txt", author: { name: "example" } }]);
});
