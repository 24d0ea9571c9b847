import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Adapter, isMarkdownIn, looseText } from "../../hooks/adapter.ts";
import { pluginAdapter } from "../plugin-adapter.ts";
import { OPENCODE_TOOLS, opencodeData } from "./names.ts";

const EditInput = z.catch(z.object({ filePath: looseText, path: looseText, patchText: looseText }), {});
const PATCHED_FILE = /(?<=^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):).*/gm;

function writesPlan(args: unknown, cwd: string, root: string): boolean {
  const { filePath, path, patchText } = z.parse(EditInput, args);
  const files = [filePath, path, ...(patchText?.match(PATCHED_FILE) ?? [])].filter((file) => file !== undefined);
  const folders = [
    join(root, ".opencode", "plans"),
    join(opencodeData(), "plans"),
    join(homedir(), ".opencode", "plan"),
  ];
  const isPlan = (file: string): boolean => folders.some((folder) => isMarkdownIn(folder, resolve(cwd, file.trim())));
  return files.length > 0 && files.every(isPlan);
}

export const answer: Adapter = pluginAdapter({ tools: OPENCODE_TOOLS, writesPlan });
