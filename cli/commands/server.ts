import type { Command } from "commander";
import { Link, LinkLost, serverGone, stopServer } from "../../shared/client/link.ts";
import { dial, dialOrStart } from "../../shared/client/socket.ts";
import { placesFor, requireRoot } from "../../shared/places.ts";
import type { Welcome } from "../../shared/protocol/index.ts";
import { shellAgent } from "../connection.ts";
import { requireTerminal } from "../input.ts";
import { withJson } from "../options.ts";
import { type JsonOption, print, report } from "../output.ts";

async function runningServer(): Promise<Link | undefined> {
  const socket = await dial(placesFor(requireRoot(".")));
  return socket && new Link(socket);
}

async function identify(link: Link | undefined): Promise<Welcome | undefined> {
  try {
    return await link?.request("server/status", {});
  } catch (error) {
    if (error instanceof LinkLost) return undefined;
    throw error;
  }
}

async function status(options: JsonOption): Promise<void> {
  const server = await identify(await runningServer());
  const { socket, stateDir } = placesFor(requireRoot("."));
  const json = { running: server !== undefined, ...server, socket, stateDir };
  await report(options, json, () => (server ? `Running: pid ${server.pid}, release ${server.release}` : "Not running"));
}

async function stop(): Promise<void> {
  const link = await runningServer();
  if (link) await stopServer(link, "asked");
  await print(link ? "Stopped" : "Not running");
}

async function reset(): Promise<void> {
  const places = placesFor(requireRoot("."));
  requireTerminal("reset");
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
  server.command("stop").description("stop it, and return once it has gone").action(stop);
}
