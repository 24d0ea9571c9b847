// Starting a turn in an idle Codex session. No hook of Codex can, so a process that outlives the hook does.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readlinkSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { RELEASE } from "../../../shared/wire.ts";
import type { Waiter } from "../../hooks/adapter.ts";
import { waitToWake, wakeFailed } from "../../hooks/waiter.ts";
import { WAKE_PROMPT } from "../../plugin/wake-prompt.ts";
import { enterEvent } from "./event.ts";
import { codexHome } from "./names.ts";

const PATIENCE_MS = 10_000;
const DAEMON = /\sapp-server\s.*--listen[ =]unix:\/\/(\s|$)/;

const Reply = z.object({ id: z.optional(z.string()), error: z.optional(z.object({ message: z.string() })) });

type Waker = (thread: string) => Promise<void>;

interface Process {
  commandLine: string;
  /** Its program, which need not be on PATH. */
  program: string;
}

function describe(pid: number): Process {
  if (process.platform === "linux") {
    const commandLine = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    return { commandLine, program: readlinkSync(`/proc/${pid}/exe`) };
  }
  const field = (name: string): string =>
    execFileSync("ps", ["-ww", "-o", `${name}=`, "-p", String(pid)], { encoding: "utf8" }).trim();
  return { commandLine: field("args"), program: field("comm") };
}

/** Unlike the queue, this also works after an interrupt, and fails for a thread that is no longer loaded. */
async function throughDaemon(threadId: string): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const socket = new WebSocket(`ws+unix://${join(codexHome(), "app-server-control", "app-server-control.sock")}:/`);
  function call(method: string, params: object): Promise<void> {
    socket.send(JSON.stringify({ id: method, method, params }));
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      socket.addEventListener("message", ({ data }) => {
        const reply = Reply.safeParse(JSON.parse(String(data))).data;
        if (reply?.id === method) reply.error ? reject(new Error(reply.error.message)) : resolve();
      });
    });
  }
  try {
    await once(socket, "open", { signal });
    await call("initialize", { clientInfo: { name: "lookover", version: RELEASE } });
    await call("turn/start", { threadId, input: [{ type: "text", text: WAKE_PROMPT }] });
  } finally {
    socket.close();
  }
}

/** A Codex that runs without the daemon looks at its queue every 10 seconds. */
async function throughQueue(program: string, thread: string): Promise<void> {
  execFileSync(program, ["queue", "--thread", thread, "--message", WAKE_PROMPT], { timeout: PATIENCE_MS });
}

/** How a session of the Codex process `pid` is woken, if it can be. An interrupt pauses its queue. */
function wakerFor(pid: number, wasInterrupted: boolean): Waker | undefined {
  const { commandLine, program } = describe(pid);
  if (!basename(program).startsWith("codex")) return undefined;
  if (DAEMON.test(commandLine)) return throughDaemon;
  return wasInterrupted ? undefined : (thread) => throughQueue(program, thread);
}

export const wait: Waiter = async (payload, hook) => {
  const event = enterEvent(payload, hook);
  const wake = event && wakerFor(hook.agentPid, event.hook_event_name === "Interrupt");
  if (wake && (await waitToWake(hook))) await wake(event.session_id).catch(() => wakeFailed(hook));
  return 0;
};
