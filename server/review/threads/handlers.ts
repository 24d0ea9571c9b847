import type { Handlers } from "../../rpc/handlers.ts";
import type { Threads } from "./threads.ts";

export function threadHandlers(_threads: Threads): Partial<Handlers> {
  return {};
}
