import { describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { replaceIn, runSetup } from "../agents/agent.ts";
import { Person } from "../agents/person.ts";
import { hooksFile, writeReleasedHooks } from "../agents/released.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { Hooks, hookCommandIn } from "./support.ts";

const TARGETS = ["claude", "opencode", "codex", "gemini", "pi"];

const userHooks = (event: string, more = "") => `{
\t// My own hooks.
\t"hooks": {
\t\t"${event}": [
\t\t\t{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "~/bin/audit" }] }, // since 2024
\t\t],
\t},${more}
}
`;
const SERVERS = '\n  /* Team servers. */ "mcpServers": { "db": { "command": "db-mcp" }, },';
const crlf = (text: string) => text.replaceAll("\n", "\r\n");

/** A user's own files. The first of each is a symlink into their dotfiles. */
const SAVED = {
  claude: {
    ".claude/settings.json": crlf(userHooks("PreToolUse", '\n\t"permissions": { "allow": ["Bash(ls)"] },')),
    ".claude.json": `\uFEFF{${SERVERS} "numStartups": 3}`,
    ".claude/commands/changes.md": "My own command\n",
  },
  opencode: {
    ".config/opencode/opencode.jsonc": crlf('{\n  // Mine.\n  "mcp": { "db": { "type": "local" } },\n}\n'),
    ".config/opencode/plugins/mine.js": "export default {};\n",
  },
  codex: {
    ".codex/config.toml": crlf('model = "m" # mine\n\n# Team servers.\n[mcp_servers.db]\ncommand = "db-mcp"'),
    ".codex/hooks.json": userHooks("PreToolUse"),
    ".codex/skills/diff/SKILL.md": "My own skill\n",
  },
  gemini: {
    ".gemini/settings.json": crlf(userHooks("BeforeTool", SERVERS)),
    ".gemini/policies/mine.toml": "# Mine.\n",
  },
  pi: { ".pi/agent/extensions/mine.ts": "export default () => {};\n" },
};

/** Every folder, link and file below one folder. */
function tree(top: string): Record<string, string> {
  const entries = fs.readdirSync(top, { recursive: true }).filter((path) => !/^\.git($|\/)/.test(path));
  return Object.fromEntries(
    entries.map((path) => {
      const stat = fs.lstatSync(join(top, path));
      if (stat.isSymbolicLink()) return [path, `-> ${fs.readlinkSync(join(top, path))}`];
      return [path, stat.isDirectory() ? "/" : fs.readFileSync(join(top, path), "utf8")];
    }),
  );
}

function userOf(target: string): Repo {
  const repo = new Repo();
  for (const [index, [path, content]] of Object.entries(SAVED[target]).entries()) {
    fs.mkdirSync(dirname(join(repo.home, path)), { recursive: true });
    if (index === 0) fs.symlinkSync(join(repo.home, "dotfile"), join(repo.home, path));
    fs.writeFileSync(join(repo.home, path), content);
  }
  return repo;
}

const read = (repo: Repo, path: string) => fs.readFileSync(join(repo.home, path), "utf8");
const setup = async (repo: Repo, ...args: string[]) => (await repo.json(["setup", ...args])).lines.join("\n");

async function faults(repo: Repo, env = {}) {
  const { stdout } = await repo.run(["doctor", "--json"], { env });
  return JSON.parse(stdout).filter(({ ok }) => !ok);
}

describe.each(TARGETS)("%s", (target) => {
  test("setup keeps the user's entries, changes nothing a second time, and is undone byte for byte", async () => {
    const repo = userOf(target);
    const before = tree(repo.home);
    expect(await setup(repo, target, "--trust", "--dry-run")).toContain(LOOKOVER);
    expect(tree(repo.home)).toEqual(before);

    await setup(repo, target, "--trust");
    const after = tree(repo.home);
    expect(Object.values(after).join()).toContain(repo.env.LOOKOVER_HOME);
    for (const [path, content] of Object.entries(before)) {
      for (const word of content.match(/[^\s{}[\],]+/g) ?? []) expect(after[path]).toContain(word);
      if (content.includes("\r\n")) expect(after[path]).not.toMatch(/(?<!\r)\n/);
    }
    expect(await setup(repo, target, "--trust")).toContain("nothing to change");
    expect(await setup(repo, target)).toContain("nothing to change");
    expect(tree(repo.home)).toEqual(after);
    expect(await repo.json(["setup"])).toContainEqual(expect.objectContaining({ name: target, installed: true }));

    await setup(repo, target, "--remove");
    expect(tree(repo.home)).toEqual(before);
    expect(await repo.json(["setup"])).toContainEqual(expect.objectContaining({ name: target, installed: false }));
  });

  test("--project writes in the repository alone, and --remove leaves it as it was", async () => {
    const repo = new Repo({ "a.txt": "a\n" });
    const [home, root] = [tree(repo.home), tree(repo.root)];
    await setup(repo, target, "--project", "--trust");
    expect(tree(repo.home)).toEqual(home);
    expect(Object.values(tree(repo.root)).join()).toContain(LOOKOVER);
    await setup(repo, target, "--project", "--remove");
    expect(tree(repo.root)).toEqual(root);
  });

  test("doctor finds settings made for another LOOKOVER_HOME, and its fix mends them", async () => {
    const repo = new Repo();
    await repo.run(["setup", target], { env: { LOOKOVER_HOME: join(repo.dir, "earlier") } });
    expect(await faults(repo)).toContainEqual(expect.objectContaining({ fix: `run \`lookover setup ${target}\`` }));
    await setup(repo, target);
    expect(Object.values(tree(repo.home)).join()).not.toContain("earlier");
    const left = target === "codex" ? ["start Codex, run /hooks and trust Lookover's"] : [];
    expect((await faults(repo)).map(({ fix }) => fix)).toEqual(left);
  });
});

test.each([
  ["claude", /"mcp__lookover"/],
  ["codex", /default_tools_approval_mode/],
  ["gemini", /"trust"|decision = "allow"/],
])("%s is granted a permission only with --trust, and is told so without it", async (target, grant) => {
  const repo = new Repo();
  expect(await setup(repo, target)).toContain("--trust");
  expect(Object.values(tree(repo.home)).join()).not.toMatch(grant);
  expect(await setup(repo, target, "--trust")).not.toContain("--trust");
  expect(Object.values(tree(repo.home)).join()).toMatch(grant);
});

test("/diff is left to the agents that have it built in", async () => {
  const repo = new Repo();
  for (const target of TARGETS) await setup(repo, target);
  const commands = (folder: string) => fs.readdirSync(join(repo.home, folder, "commands")).sort();
  expect(commands(".claude")).toEqual(["changes.md", "review-changes.md"]);
  expect(commands(".config/opencode")).toEqual(["changes.md", "review-changes.md"]);
  expect(commands(".gemini")).toEqual(["changes.toml", "diff.toml", "review-changes.toml"]);
});

test("removal keeps what the agent and the user wrote after setup", async () => {
  const repo = userOf("codex");
  await setup(repo, "codex", "--trust");
  fs.appendFileSync(join(repo.home, ".codex/config.toml"), '\r\n[projects."/a"]\r\ntrust_level = "trusted"\r\n');
  fs.writeFileSync(join(repo.home, ".codex/hooks.json"), read(repo, ".codex/hooks.json").replace("audit", "audit2"));
  await setup(repo, "codex", "--remove");
  expect(parseToml(read(repo, ".codex/config.toml"))).toEqual({
    ...{ model: "m", mcp_servers: { db: { command: "db-mcp" } } },
    projects: { "/a": { trust_level: "trusted" } },
  });
  expect(read(repo, ".codex/hooks.json")).toBe(userHooks("PreToolUse").replace("audit", "audit2"));
});

test("a file that cannot be parsed is named, and nothing is written", async () => {
  const repo = userOf("claude");
  fs.writeFileSync(join(repo.home, ".claude.json"), '{\n  "a": 1\n  "b": 2\n}');
  const before = tree(repo.home);
  const { code, stderr } = await repo.run(["setup", "claude"]);
  expect(code).toBe(1);
  expect(stderr).toContain(`${repo.home}/.claude.json: line 3`);
  expect(tree(repo.home)).toEqual(before);
});

test("the agents' variables for their settings folder are followed", async () => {
  const repo = new Repo();
  const moved = join(repo.dir, "moved");
  const env = {
    CLAUDE_CONFIG_DIR: `${moved}/a`,
    CODEX_HOME: `${moved}/b`,
    GEMINI_CLI_HOME: moved,
    XDG_CONFIG_HOME: moved,
    PI_CODING_AGENT_DIR: `${moved}/c`,
  };
  for (const target of TARGETS) await repo.run(["setup", target], { env });
  expect(Object.keys(tree(repo.home))).toEqual([".gitconfig"]);
  expect(Object.keys(tree(moved))).toEqual(
    expect.arrayContaining([
      "a/.claude.json",
      "b/hooks.json",
      ".gemini/settings.json",
      "opencode/plugins/lookover.js",
      "c/extensions/lookover.ts",
    ]),
  );
});

test("a hook's command works from an install path with spaces and quotes, in a bare environment", async () => {
  const person = new Person();
  const { repo } = person;
  const installed = join(repo.dir, "it's my $package");
  fs.symlinkSync(dirname(dirname(LOOKOVER)), installed);
  const run = () => Bun.spawnSync([join(installed, "bin/lookover"), "setup", "claude"], { env: repo.env });
  run();
  expect(run().stdout.toString()).toContain("nothing to change");
  await person.comments("Found me.");
  const command = hookCommandIn(join(repo.home, ".claude/settings.json"), "UserPromptSubmit");
  expect(command).toContain("my $package");
  const stdin = Buffer.from(new Hooks(repo, "claude").payload("UserPromptSubmit"));
  expect(await Bun.spawn(["/bin/sh", "-c", command], { env: {}, stdin }).stdout.text()).toContain("Found me.");
});

test.each([
  ["claude", ".claude/settings.json", '"disableAllHooks": true,', "remove disableAllHooks"],
  ["gemini", ".gemini/settings.json", '"hooksConfig": { "disabled": ["lookover"] },', "turn them on"],
])("doctor finds that %s has hooks turned off", async (target, path, setting, fix) => {
  const repo = new Repo();
  await runSetup(repo, target);
  fs.writeFileSync(join(repo.home, path), read(repo, path).replace("{", `{${setting}`));
  expect(await faults(repo)).toMatchObject([{ fix: expect.stringContaining(fix) }]);
});

test("doctor finds an agent that is set up twice, and a file that has gone", async () => {
  const repo = new Repo();
  await setup(repo, "opencode");
  await setup(repo, "opencode", "--project");
  fs.rmSync(join(repo.home, ".config/opencode/plugins/lookover.js"));
  expect(await faults(repo)).toMatchObject([
    { text: expect.stringContaining("lookover.js is missing"), fix: "run `lookover setup opencode`" },
    { fix: "run `lookover setup opencode --project --remove`" },
  ]);
});

test("doctor finds a Gemini CLI rule that lets any plan through, and setup narrows it without --trust", async () => {
  const repo = new Repo();
  await runSetup(repo, "gemini");
  const policy = ".gemini/policies/lookover.toml";
  replaceIn(join(repo.home, policy), /^argsPattern.*\n/m, "");
  expect(await faults(repo)).toMatchObject([{ fix: "run `lookover setup gemini`" }]);
  await setup(repo, "gemini");
  expect(read(repo, policy)).toContain("argsPattern");
});

test.each([
  ["claude", "PreToolUse", "Edit", ["sending a review does not wake it"]],
  ["codex", "PreToolUse", "apply_patch", ["sending a review does not wake it after you interrupt it"]],
  ["gemini", "BeforeTool", "replace", []],
] as const)(
  "%s's hooks of release 0.1 still hold a session, and setup replaces them",
  async (target, event, tool_name, lacks) => {
    const { repo, client } = new Person();
    await setup(repo, target);
    const current = JSON.parse(fs.readFileSync(hooksFile(repo, target), "utf8")).hooks;
    await writeReleasedHooks(repo, target);
    const session = new Hooks(repo, target);
    await session.prompt();
    await client.request("plan/submit", { markdown: "# Plan", session: { agent: target, id: session.session } });
    const stdin = Buffer.from(session.payload(event, { tool_name, tool_input: { file_path: "a.txt" } }));
    const gate = Bun.spawn(["/bin/sh", "-c", hookCommandIn(hooksFile(repo, target), event)], { env: repo.env, stdin });
    expect(await gate.stdout.text()).toContain("denied this edit");

    const aboutWaking = async () => (await faults(repo)).filter(({ fix }) => fix.includes("to add waking"));
    expect(await aboutWaking()).toMatchObject(lacks.map((text) => ({ text: expect.stringContaining(text) })));
    await setup(repo, target);
    expect(JSON.parse(fs.readFileSync(hooksFile(repo, target), "utf8")).hooks).toEqual(current);
    expect(await aboutWaking()).toEqual([]);
  },
);
