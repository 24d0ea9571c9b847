import { PAYLOAD_BYTES } from "../../../shared/limits.ts";
import type { reviewRequests } from "../../../shared/protocol/review.ts";
import type { Handlers } from "../../rpc/handlers.ts";
import { tooLargeToShow } from "../../sources/common/file-diff.ts";
import type { Worktree } from "../../worktree/worktree.ts";
import type { Viewing } from "../viewed/viewing.ts";
import type { Diffs } from "./diffs.ts";

/** The most bytes that JSON spends on one character. */
const WIDEST_ESCAPE = 6;

function sendable(text: string): string {
  if (text.length * WIDEST_ESCAPE > PAYLOAD_BYTES && Buffer.byteLength(JSON.stringify(text)) > PAYLOAD_BYTES)
    throw tooLargeToShow("the file");
  return text;
}

export function reviewHandlers(
  worktree: Worktree,
  diffs: Diffs,
  viewing: Viewing,
): Handlers<Exclude<keyof typeof reviewRequests, "review/file">> {
  return {
    "review/snapshot": ({ scope, ...how }) => diffs.snapshot(scope, how),
    "review/bytes": async ({ scope, path, side }) => ({
      base64: (await diffs.sideBytes(scope, path, side))?.toString("base64"),
    }),
    "review/reload": () => worktree.reload().then(() => ({})),
    "review/markViewed": (request) => viewing.mark(request).then(() => ({})),
    "patch/load": async ({ text, name }) => ({ scope: await worktree.sources.patches.load(text, name) }),
    "compare/load": async (request) => ({ scope: await worktree.sources.files.load(request) }),
    "text/get": ({ version }) => ({ text: sendable(diffs.texts.get(version).text) }),
    "text/put": ({ text }) => ({ version: diffs.texts.put(text).version }),
  };
}
