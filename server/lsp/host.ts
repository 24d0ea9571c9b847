import type { Places } from "../../shared/places.ts";
import type { Handlers } from "../rpc/handlers.ts";

/** All that the editor features need of the review. */
export interface EditorHost {
  places: Places;
  handlers: Partial<Handlers>;
  /** Keeps a text, such as an unsaved buffer's, and returns the version that names it. */
  versionOf(text: string): string;
  hasOpenThreads(): boolean;
}
