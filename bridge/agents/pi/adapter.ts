import * as z from "zod/mini";
import type { Adapter } from "../../hooks/adapter.ts";
import { pluginAdapter } from "../plugin-adapter.ts";
import { PI_TOOLS } from "./names.ts";

const EditInput = z.object({ path: z.string() });

export const answer: Adapter = pluginAdapter({
  tools: PI_TOOLS,
  filesOf: (args) => [EditInput.safeParse(args).data?.path ?? []].flat(),
});
