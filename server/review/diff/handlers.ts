import type { Handlers } from "../../rpc/handlers.ts";
import type { Diffs } from "./diffs.ts";

export function reviewHandlers(_diffs: Diffs): Partial<Handlers> {
  return {};
}
