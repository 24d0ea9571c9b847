import { Command, CommanderError } from "commander";
import { Failure } from "../shared/errors.ts";
import { RELEASE } from "../shared/wire.ts";
import { addAgentCommands } from "./commands/agents.ts";
import { addCommentCommands } from "./commands/comment.ts";
import { addEndpointCommands } from "./commands/endpoints.ts";
import { addInboxCommand } from "./commands/inbox.ts";
import { addPlanCommands } from "./commands/plan.ts";
import { addPullRequestCommands } from "./commands/pr.ts";
import { addReadingCommands } from "./commands/reading.ts";
import { addReviewCommands } from "./commands/review.ts";
import { addReviewsCommands } from "./commands/reviews.ts";
import { addRoundCommands } from "./commands/rounds.ts";
import { addServerCommands } from "./commands/server.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { withComparePaired } from "./compare.ts";
import { scopeHelp } from "./options.ts";
import { EXIT, UsageError } from "./output.ts";

const EPILOGUE = `
${scopeHelp()}

Examples:
  lookover                                  review the working tree
  lookover --branch                         review the whole branch
  lookover main..topic -- server            review a range, in one folder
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
    .addHelpText("after", EPILOGUE)
    .hook("preAction", (self) => enter(self.opts<{ C?: string }>().C ?? "."));
  addReviewCommands(program.commandsGroup("Review:"));
  addInboxCommand(program);
  addCommentCommands(program);
  addPlanCommands(program);
  addRoundCommands(program);
  addReadingCommands(program);
  addReviewsCommands(program);
  addPullRequestCommands(program);
  addAgentCommands(program);
  addSetupCommands(program.commandsGroup("Set up and maintain:"));
  addServerCommands(program);
  addEndpointCommands(program.commandsGroup("For agents and editors (stdio):"));
  return program.helpCommand(false);
}

/** Commander's complaint as one line, which names the help page of the command that it is about. */
function usageError({ code, message }: CommanderError, path: string): UsageError {
  const cause = message
    .replace(/^error: /, "")
    .replaceAll("\n", " ")
    .replace(/\.$/, "");
  const help = `see \`${path} --help\``;
  if (code === "commander.excessArguments")
    return new UsageError(`${cause}; put text with spaces in quotes, or ${help}`);
  const isText = code === "commander.unknownOption" && /^unknown option '[^']*\s/.test(cause);
  return new UsageError(`${cause}; ${isText ? "put -- before text that starts with a dash" : help}`);
}

function throwUsageErrors(command: Command, path: string): void {
  command.exitOverride((error) => {
    throw error.exitCode === 0 || error.code === "commander.help" ? error : usageError(error, path);
  });
  for (const child of command.commands)
    throwUsageErrors(child, child.name() === "changes" ? path : `${path} ${child.name()}`);
}

/** In `lookover -- server`, Commander would take the path for a command. */
function withCommandBeforePaths(args: string[]): string[] {
  let at = 0;
  while (args[at]?.startsWith("-C")) at += args[at] === "-C" ? 2 : 1;
  return args[at] === "--" ? args.toSpliced(at, 0, "changes") : args;
}

/** A command that ends in anything but success sets `process.exitCode`. */
export async function runProgram(args: string[]): Promise<number> {
  const program = commandTree();
  throwUsageErrors(program, program.name());
  try {
    await program.parseAsync(
      args[0] === "help" ? [...args.slice(1), "--help"] : withCommandBeforePaths(withComparePaired(args)),
      {
        from: "user",
      },
    );
    return Number(process.exitCode ?? EXIT.ok);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  }
}
