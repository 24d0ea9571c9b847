import type { Handlers } from "../rpc/handlers.ts";
import type { Views } from "./views.ts";

export function viewHandlers(_views: Views): Partial<Handlers> {
  return {};
}
