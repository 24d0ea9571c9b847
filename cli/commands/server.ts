import type { Command } from "commander";
import { Link, serverGone } from "../../shared/client/link.ts";
import { dialOrStart } from "../../shared/client/socket.ts";
import { placesFor, requireRoot } from "../../shared/places.ts";
import { shellAgent } from "../connection.ts";
import { requireTerminal } from "../input.ts";
import { withJson } from "../options.ts";
import { type JsonOption, print, report } from "../output.ts";
import { endServer, type ServerHealth, serverHealth } from "../server-health.ts";

function described(health: ServerHealth): string {
  if (!health.running) return "Not running";
  if (health.answering) return `Running: pid ${health.pid}, release ${health.release}`;
  return `Not answering${health.pid ? `: pid ${health.pid}` : ""}; \`lookover server stop\` ends it`;
}

async function status(options: JsonOption): Promise<void> {
  const places = placesFor(requireRoot("."));
  const health = await serverHealth(places);
  await report(options, { ...health, socket: places.socket, stateDir: places.stateDir }, () => described(health));
}

async function stop(): Promise<void> {
  await print((await endServer(placesFor(requireRoot(".")))) ? "Stopped" : "Not running");
}

async function reset(): Promise<void> {
  const places = placesFor(requireRoot("."));
  requireTerminal("reset");
  const health = await serverHealth(places);
  if (health.running && !health.answering) await endServer(places);
  const link = new Link(await dialOrStart(places));
  // A review that cannot be opened must still be resettable. The server checks the caller's role either way.
  await link.initialize({ role: shellAgent() ? "agent" : "user" }).catch(() => {});
  await serverGone(link, (await link.request("server/reset", {})).pid);
  await print(`Removed everything stored for ${places.root}`);
}

export function addServerCommands(program: Command): void {
  program.command("reset").description("remove everything stored for this worktree").action(reset);
  const server = program.command("server").description("look at or stop this worktree's server");
  withJson(server.command("status")).description("say whether it runs; never starts it").action(status);
  server.command("stop").description("stop it, even if it hangs, and return once it has gone").action(stop);
}
