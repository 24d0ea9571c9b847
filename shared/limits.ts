const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  untrackedFileBytes: MIB,
  binarySniffBytes: 8000,
  untrackedFiles: 20_000,
  comparedFiles: 50_000,
  patchBytes: 5 * MIB,
  /** What fits in a message as Base64. */
  binaryFileBytes: 20 * MIB,
  commentBytes: 64 * KIB,
  planBytes: MIB,
  messageBytes: 32 * MIB,
  contextBytes: 8000,
} as const;

/** What a message may hold, beside its method and its id. */
export const PAYLOAD_BYTES = LIMITS.messageBytes - KIB;

/** Even with every character escaped, an editor's buffer of this size fits in one message. */
export const BUFFER_CHARACTERS = 5 * MIB;

/** How long checkpoints, deleted comments, an editor's drafts and the state of deleted worktrees are kept. */
export const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export function describeBytes(bytes: number): string {
  if (bytes >= MIB) return `${Number((bytes / MIB).toFixed(1))} MiB`;
  if (bytes >= KIB) return `${Number((bytes / KIB).toFixed(1))} KiB`;
  return `${bytes} bytes`;
}
