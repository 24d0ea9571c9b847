import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Adapter, looseText } from "../../hooks/adapter.ts";
import { patchedFiles } from "../patch.ts";
import { pluginAdapter } from "../plugin-adapter.ts";
import { OPENCODE_TOOLS, opencodeData } from "./names.ts";

const EditInput = z.catch(z.object({ filePath: looseText, path: looseText, patchText: looseText }), {});

export const answer: Adapter = pluginAdapter({
  tools: OPENCODE_TOOLS,
  filesOf(args) {
    const { filePath, path, patchText } = z.parse(EditInput, args);
    return [filePath, path, ...patchedFiles(patchText)].filter((file) => file !== undefined);
  },
  planFolders: (root) => [
    join(root, ".opencode", "plans"),
    join(opencodeData(), "plans"),
    join(homedir(), ".opencode", "plan"),
  ],
});
