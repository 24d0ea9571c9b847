import { helix } from "./helix.ts";
import { neovim } from "./neovim.ts";
import type { SetupTarget } from "./target.ts";

export const EDITOR_TARGETS: SetupTarget[] = [neovim, helix];
