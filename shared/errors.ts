export const FAILURE_KINDS = [
  "invalid",
  "not-found",
  "limit",
  "conflict",
  "forbidden",
  "unavailable",
  "internal",
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** A failure meant for people and agents to read: one line, with the cause and the fix. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** A `catch` handler that makes a `Failure`, such as a deleted branch or a pruned checkpoint, `undefined`. Bugs still throw. */
export function nothingIfGone(error: unknown): undefined {
  if (!(error instanceof Failure)) throw error;
}
