// The entry point. It loads only the part that was asked for: hooks and the first frame wait on every import.
import { messageOf } from "../shared/errors.ts";
import { visibleLine } from "../shared/text/visible.ts";

async function run(args: string[]): Promise<number | undefined> {
  const [command, ...rest] = args;
  if (command === "server" && rest[0] === "run" && rest[1]) {
    (await import("../server/main.ts")).runServer(rest[1]);
    return undefined;
  }
  if (command === "hook") return (await import("../bridge/hooks/main.ts")).runHook(rest);
  if (command === "lsp") {
    await (await import("./lsp-relay.ts")).runLspRelay(process.cwd());
    return 0;
  }
  const { Client } = await import("../shared/client/client.ts");
  const { requireRoot } = await import("../shared/places.ts");
  const config = await (await import("../shared/config/load.ts")).loadConfig();
  const client = new Client({ root: requireRoot("."), hello: { role: "user", surface: "terminal" } });
  await (await import("../tui/main.ts")).runTerminal({ client, config, scope: { kind: "worktree" } });
  return 0;
}

run(process.argv.slice(2)).then(
  (code) => code !== undefined && process.exit(code),
  (error: unknown) => {
    process.stderr.write(`lookover: ${visibleLine(messageOf(error))}\n`);
    process.exit(1);
  },
);
