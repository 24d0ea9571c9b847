import { Command, CommanderError } from "commander";
import { Failure } from "../shared/errors.ts";
import { RELEASE } from "../shared/wire.ts";
import { addCommentCommands } from "./commands/comment.ts";
import { addEndpointCommands } from "./commands/endpoints.ts";
import { addPlanCommands } from "./commands/plan.ts";
import { addReviewCommands } from "./commands/review.ts";
import { addRoundCommands } from "./commands/rounds.ts";
import { addServerCommands } from "./commands/server.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { EXIT, UsageError } from "./output.ts";

const EPILOGUE = `
Examples:
  lookover                                  review the working tree
  lookover --branch                         review the whole branch
  lookover comment add src/a.ts:12 "Why?"   comment from the shell
  lookover setup claude                     connect an agent

Exit codes: 0 success or approved, 1 error, 2 wrong usage,
3 a plan that was edited, rejected, closed or withdrawn.`;

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch {
    throw new Failure("not-found", `cannot enter ${folder}; give -C a folder that exists`);
  }
}

/** Every command. Help, completions and the command reference all come from this tree. */
export function commandTree(): Command {
  const program = new Command("lookover")
    .description("Live code review between you and a coding agent.")
    .option("-C <dir>", "run as if started in DIR")
    .version(RELEASE)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText("after", EPILOGUE)
    .hook("preAction", (self) => enter(self.opts<{ C?: string }>().C ?? "."));
  addReviewCommands(program.commandsGroup("Review:"));
  addCommentCommands(program);
  addPlanCommands(program);
  addRoundCommands(program);
  addSetupCommands(program.commandsGroup("Set up and maintain:"));
  addServerCommands(program);
  addEndpointCommands(program.commandsGroup("For agents and editors (stdio):"));
  return program.helpCommand(false);
}

/** A command that ends in anything but success sets `process.exitCode`. */
export async function runProgram(args: string[]): Promise<number> {
  try {
    await commandTree().parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? EXIT.ok);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.ok;
    if (error.code === "commander.help") return EXIT.usage;
    const cause = error.message
      .replace(/^error: /, "")
      .replaceAll("\n", " ")
      .replace(/\.$/, "");
    throw new UsageError(`${cause}; see --help`);
  }
}
