import { version } from "../package.json";

/** Rises only for a change that an older client cannot ignore. */
export const PROTOCOL_VERSION = 1;
export const RELEASE: string = version;

export const METHOD_PREFIX = "lookover/";

/** LSP's RequestFailed. The error's `data.kind` says which kind of failure it is. */
export const REQUEST_FAILED = -32803;

export function isNewerRelease(release: string, than: string): boolean {
  const [ours, theirs] = [release, than].map((text) => text.split(".").map((part) => Number.parseInt(part, 10)));
  const difference = ours?.map((part, index) => part - (theirs?.[index] ?? 0)).find((gap) => gap !== 0);
  return (difference ?? 0) > 0;
}
