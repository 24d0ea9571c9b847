import type { PluginSettings } from "../../plugin/program.ts";
import { type Hooks, type Input, version1 } from "./version1.ts";
import { type Cleanup, type Context, version2 } from "./version2.ts";

export interface Plugin {
  id: string;
  server(input: Input): Promise<Hooks>;
  setup(context: Context): Promise<Cleanup | undefined>;
}

/** One export that both load: OpenCode 1 calls `server`, and OpenCode 2 `setup`. */
export function lookoverPlugin(settings: PluginSettings): Plugin {
  return {
    id: "lookover",
    server: (input) => version1(settings, input),
    // OpenCode 1 calls this too, with a context that has no sessions.
    setup: async (context) => (context.session ? version2(settings, context) : undefined),
  };
}
