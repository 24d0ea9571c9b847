import type { SetupTarget } from "./target.ts";

export const EDITOR_TARGETS: SetupTarget[] = [];
