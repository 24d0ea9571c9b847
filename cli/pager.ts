// `lookover pager`: a diff opens in the review, and any other text goes where it would have gone.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pipeline } from "node:stream/promises";
import { isatty } from "node:tty";
import { stripVTControlCharacters } from "node:util";
import { Failure, nothingIfGone } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import type { Scope } from "../shared/protocol/index.ts";
import { connect } from "./connection.ts";
import { UsageError } from "./output.ts";
import { rootOrFolder } from "./root.ts";

const DIFF_HEADER = /^(diff --git |--- .*\n\+\+\+ .*\n@@ )/m;
/** As `git log` and `jj show` begin each commit. */
const COMMIT_HEADER = /^(commit|Commit ID:) [0-9a-f]{7}/gm;
/** Room for a commit's message and its `--stat`. */
const MOST_BYTES_BEFORE_DIFF = 256 * 1024;

/** Reads the input to its end if it is one diff, and otherwise only as far as shows that: a log may be endless. */
async function readDiff(input: AsyncIterator<Buffer>, chunks: Buffer[]): Promise<string | undefined> {
  let [bytes, commits, hasDiff, unfinishedLine] = [0, 0, false, ""];
  for (let next = await input.next(); !next.done; next = await input.next()) {
    chunks.push(next.value);
    bytes += next.value.length;
    hasDiff ||= DIFF_HEADER.test(stripVTControlCharacters(Buffer.concat(chunks).toString()));
    const text = unfinishedLine + next.value.toString();
    const end = text.lastIndexOf("\n") + 1;
    unfinishedLine = text.slice(end, end + 200);
    commits += stripVTControlCharacters(text.slice(0, end)).match(COMMIT_HEADER)?.length ?? 0;
    if (commits > 1 || bytes > (hasDiff ? LIMITS.messageBytes : MOST_BYTES_BEFORE_DIFF)) return undefined;
  }
  return hasDiff ? Buffer.concat(chunks).toString() : undefined;
}

async function load(text: string, root: string): Promise<Scope> {
  const client = await connect(undefined, root);
  try {
    return (await client.request("patch/load", { text, name: "from the pager" })).scope;
  } finally {
    client.close();
  }
}

/** `$PAGER` may well be this command. */
function usualPager(): string | undefined {
  const { PAGER } = process.env;
  if (PAGER && !/\blookover\b/.test(PAGER)) return PAGER;
  return Bun.which("less") ? "less -R" : undefined;
}

/** The reader may leave before the end, which is no failure. */
async function passOn(text: AsyncIterable<Buffer>): Promise<void> {
  const command = isatty(1) ? usualPager() : undefined;
  if (!command) return pipeline(text, process.stdout).catch(() => {});
  // Ctrl-C is for the pager, which must not be left behind on the terminal.
  process.on("SIGINT", () => {});
  const pager = spawn(command, {
    shell: true,
    stdio: ["pipe", "inherit", "inherit"],
    env: { LESS: "FRX", ...process.env },
  });
  pipeline(text, pager.stdin).catch(() => {});
  const [code] = await once(pager, "exit");
  if (code === 127) throw new Failure("not-found", `the pager "${command}" was not found; correct PAGER`);
}

export async function runPager(): Promise<void> {
  if (isatty(0)) throw new UsageError("the pager reads standard input, as in `git diff | lookover pager`");
  const input: AsyncIterableIterator<Buffer> = process.stdin[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  const text = isatty(1) ? await readDiff(input, chunks) : undefined;
  if (text !== undefined) {
    const root = rootOrFolder();
    // A diff that cannot be reviewed, such as a merge's combined one, can still be read.
    const scope = await load(text, root).catch(nothingIfGone);
    if (scope) return (await import("./terminal.ts")).openTerminal(root, () => scope);
  }
  await passOn(
    (async function* () {
      yield* chunks;
      yield* input;
    })(),
  );
}
