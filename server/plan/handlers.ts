import type { Handlers } from "../rpc/handlers.ts";
import type { Plans } from "./plans.ts";

export function planHandlers(_plans: Plans): Partial<Handlers> {
  return {};
}
