import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { Failure, messageOf } from "../../shared/errors.ts";
import { launcherPath } from "../../shared/install.ts";
import { configHome } from "../hooks/homes.ts";
import { ownEnvironment } from "./environment.ts";
import { applyEdits, inspectEdits, readText } from "./files/apply.ts";
import type { FileEdit } from "./files/edit.ts";
import { tomlFile } from "./files/toml.ts";
import {
  addDraftLanguage,
  addToLanguages,
  type Inherited,
  type Language,
  languagesIn,
  removeDraftLanguage,
  removeFromLanguages,
  SERVER,
} from "./helix-languages.ts";
import type { SetupTarget } from "./target.ts";

/** Helix knows hundreds. Markdown is needed in any case, for drafts and plans. */
const COMMON_LANGUAGES =
  `markdown bash c c-sharp clojure cmake cpp css dart dockerfile elixir erlang go haskell hcl html java
  javascript json jsx kotlin lua make nix ocaml php python ruby rust scala scss sql svelte swift toml tsx typescript vue xml
  yaml zig`.split(/\s+/);

/** Their default servers have feature filters, which `--health` does not print. */
const FILTERED_BY_DEFAULT = ["gjs", "gts", "pkgbuild"];

const findHelix = (): string | null => Bun.which("hx") ?? Bun.which("helix");

function languagesFile(projectRoot?: string): string {
  if (projectRoot) return join(projectRoot, ".helix", "languages.toml");
  return join(configHome(), "helix", "languages.toml");
}

/** A file that cannot be read is reported when it is edited. */
function languagesAt(file: string): Language[] {
  try {
    return languagesIn(readText(file) ?? "");
  } catch {
    return [];
  }
}

/** Asks the installed Helix, with no settings in its sight. Nothing for a language that it does not know. */
async function defaultServers(helix: string, language: string): Promise<string[] | undefined> {
  const args = ["--config", "/dev/null", "--log", "/dev/null", "--health", language];
  const options = { cwd: "/", env: { ...process.env, XDG_CONFIG_HOME: "/nonexistent" } };
  const report = stripVTControlCharacters((await promisify(execFile)(helix, args, options)).stdout);
  if (/^Language '.*' not found/m.test(report)) return undefined;
  const [, none, listed = ""] = /^Configured language servers:( None)?\n((?: {2}.*\n)*)/m.exec(report) ?? [];
  const servers = listed.split("\n").flatMap((line) => (line ? [/^ {2}\S (\S+): /.exec(line)?.[1] ?? ""] : []));
  if (!none && (servers.length === 0 || servers.includes(""))) throw new Error("it names no servers; update Helix");
  return servers;
}

async function inheritedServers(helix: string, projectRoot: string | undefined): Promise<Inherited> {
  const own = languagesAt(languagesFile(projectRoot));
  const users = projectRoot ? languagesAt(languagesFile()) : [];
  const names = [...new Set([...COMMON_LANGUAGES, ...[...users, ...own].map(({ name }) => name)])];
  const found = new Map<string, unknown[] | undefined>();
  const queue = names.values();
  const askInTurn = async (): Promise<void> => {
    for (const name of queue) {
      const listed = users.find((language) => language.name === name)?.servers?.filter((server) => server !== SERVER);
      if (!listed && FILTERED_BY_DEFAULT.includes(name)) continue;
      const invented = COMMON_LANGUAGES.includes(name) ? undefined : [];
      found.set(name, listed ?? (await defaultServers(helix, name)) ?? invented);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, askInTurn)).catch((error: unknown) => {
    const cause = messageOf(error).split("\n")[0];
    throw new Failure("unavailable", `\`${helix} --health\` did not give the servers to keep (${cause})`);
  });
  return new Map(names.flatMap((name) => (found.get(name) ? [[name, found.get(name) ?? []]] : [])));
}

function edit(projectRoot: string | undefined, inherited: Inherited): FileEdit {
  const environment = ownEnvironment();
  const server = tomlFile(languagesFile(projectRoot), [
    { at: ["language-server", SERVER], values: { command: launcherPath(), args: ["lsp"], environment } },
  ]);
  return {
    path: server.path,
    add: (text) => addDraftLanguage(addToLanguages(server.add(text) ?? "", inherited)),
    remove: (text) => server.remove(removeFromLanguages(removeDraftLanguage(text), inherited)),
  };
}

export const helix: SetupTarget = {
  name: "helix",
  title: "Helix",
  async apply(options) {
    const program = findHelix();
    if (!program && !options.remove) {
      throw new Failure("not-found", "`hx` is not on PATH, and only it knows which language servers to keep; add it");
    }
    const inherited = program ? await inheritedServers(program, options.projectRoot) : new Map();
    const lines = applyEdits([edit(options.projectRoot, inherited)], options);
    if (options.remove || options.dryRun) return lines;
    return [
      ...lines,
      "Restart Helix. Comments are diagnostics, and `Space a` lists what you can do.",
      'For a language that the file lacks, add [[language]] with name = "NAME" to it, and run this again.',
    ];
  },
  async inspect(root) {
    const checks = [undefined, ...(root ? [root] : [])].map((projectRoot) =>
      inspectEdits([edit(projectRoot, new Map())], `lookover setup helix${projectRoot ? " --project" : ""}`),
    );
    return {
      present: findHelix() !== null,
      installed: checks.some(({ installed }) => installed),
      findings: checks.flatMap(({ faults }) => faults),
    };
  },
};
