import { Argument, type Command } from "commander";
import type { SetupTarget } from "../../bridge/main.ts";
import { AGENT_NAMES } from "../../shared/agents.ts";
import { requireRepository, rootAround } from "../../shared/places.ts";
import { completionScript, SHELLS, type Shell } from "../completions.ts";
import { withJson } from "../options.ts";
import { EXIT, type JsonOption, print, report, UsageError } from "../output.ts";

// Named here as well, so that help and completions need not load the installers.
const SETUP_TARGET_NAMES = [...AGENT_NAMES, "vscode", "neovim", "helix"];

const setupTargets = async (): Promise<SetupTarget[]> => (await import("../../bridge/main.ts")).setupTargets();

interface SetupFlags extends JsonOption {
  project?: boolean;
  trust?: boolean;
  dryRun?: boolean;
  remove?: boolean;
}

async function listTargets(flags: SetupFlags): Promise<void> {
  if (flags.remove || flags.trust) throw new UsageError(`name what to set up: ${SETUP_TARGET_NAMES.join(", ")}`);
  const root = rootAround(".");
  const targets = await Promise.all(
    (await setupTargets()).map(async (target) => {
      const { present, installed } = await target.inspect(root);
      return { name: target.name, title: target.title, present, installed };
    }),
  );
  await report(flags, targets, () =>
    targets.map(({ name, title, present, installed }) => {
      const state = installed ? "set up" : present ? `found; run \`lookover setup ${name}\`` : "not found";
      return `${name.padEnd(10)}${title.padEnd(14)}${state}`;
    }),
  );
}

async function setup(name: string | undefined, flags: SetupFlags): Promise<void> {
  const target = (await setupTargets()).find((known) => known.name === name);
  if (!target) return listTargets(flags);
  const { trust = false, dryRun = false, remove = false } = flags;
  const lines = await target.apply({
    projectRoot: flags.project ? requireRepository(".") : undefined,
    trust,
    dryRun,
    remove,
  });
  await report(flags, { target: target.name, lines }, () => lines);
}

async function doctor(options: JsonOption): Promise<void> {
  const findings = await (await import("../doctor.ts")).examine();
  if (findings.some((finding) => !finding.ok)) process.exitCode = EXIT.error;
  await report(options, findings, () =>
    findings.flatMap(({ ok, text, fix }) => [
      `${ok ? "ok   " : "FAULT"} ${text}`,
      ...(fix ? [`      fix: ${fix}`] : []),
    ]),
  );
}

export function addSetupCommands(program: Command): void {
  program
    .command("demo")
    .description("try Lookover with a scripted agent, in a temporary repository")
    .action(async () => (await import("../demo/main.ts")).runDemo());
  withJson(program.command("setup"))
    .description("connect an agent or an editor; with no target, list them")
    .addArgument(new Argument("[target]").choices(SETUP_TARGET_NAMES))
    .option("--project", "write this repository's settings instead of yours")
    .option("--trust", "also write the settings that grant a permission")
    .option("--dry-run", "show the change, and write nothing")
    .option("--remove", "undo the setup")
    .action(setup);
  withJson(program.command("doctor")).description("check git, the server and each integration").action(doctor);
  program
    .command("completions")
    .description("print a shell's completion script")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .action((shell: Shell) => print(completionScript(program, shell)));
}
