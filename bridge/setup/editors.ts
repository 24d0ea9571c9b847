import { helix } from "./helix.ts";
import { neovim } from "./neovim.ts";
import type { SetupTarget } from "./target.ts";
import { vscode } from "./vscode.ts";

export const EDITOR_TARGETS: SetupTarget[] = [vscode, neovim, helix];
