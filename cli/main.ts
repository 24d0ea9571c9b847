// The entry point. It loads only the part that was asked for: hooks and the first frame wait on every import.
import { messageOf } from "../shared/errors.ts";
import { EXIT, tell, UsageError } from "./output.ts";

/** Returns the exit code, or nothing for the server and its helper, which go on. */
async function run(args: string[]): Promise<number | undefined> {
  const [command, ...rest] = args;
  if (command === "server" && rest[0] === "run" && rest[1]) {
    await (await import("../server/main.ts")).runServer(rest[1]);
    return undefined;
  }
  if (command === "server" && rest[0] === "examine" && rest[1]) {
    await (await import("../server/main.ts")).runHelper(rest[1]);
    return undefined;
  }
  if (command === "hook" && rest[0] && !rest[0].startsWith("-")) {
    return (await import("../bridge/main.ts")).runHook(rest);
  }
  const { isatty } = await import("node:tty");
  if ((command === undefined || (command === "inbox" && rest.length === 0)) && isatty(0) && isatty(1)) {
    const { openHere, openInbox } = await import("./terminal.ts");
    await (command ? openInbox() : openHere());
    return EXIT.ok;
  }
  return (await import("./program.ts")).runProgram(args);
}

run(process.argv.slice(2)).then(
  (code) => code !== undefined && process.exit(code),
  (error: unknown) => {
    tell(messageOf(error));
    process.exit(error instanceof UsageError ? EXIT.usage : EXIT.error);
  },
);
