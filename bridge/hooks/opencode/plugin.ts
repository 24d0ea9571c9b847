// The file that `lookover setup opencode` writes imports this path, so it must stay.
export { lookoverPlugin } from "../../agents/opencode/plugin.ts";
