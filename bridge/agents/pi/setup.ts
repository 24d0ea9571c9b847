import { join } from "node:path";
import { loaderHead, missingSource } from "../../setup/agents/plugin.ts";
import type { AgentSetup } from "../../setup/agents/target.ts";
import { ownFile } from "../../setup/files/own.ts";
import { PI_TOOLS, piHome } from "./names.ts";

const SOURCE = "bridge/agents/pi/extension.ts";

/** Pi does not start if an extension fails to load, so this one loads also where Lookover is not installed. */
const loader = (): string => `${loaderHead("pi", SOURCE, PI_TOOLS.keys())}
export default async function (pi) {
  if (existsSync(source)) return (await import(source)).lookoverExtension(pi, settings, heldDenial);
  pi.on("tool_call", ({ toolName }, { sessionManager }) => {
    const reason = heldDenial(sessionManager.getSessionId(), toolName);
    return reason && { block: true, reason };
  });
}
`;

export const setup: AgentSetup = {
  name: "pi",
  home: piHome,
  // As TypeScript, so that Pi's own loader compiles what it imports: Node refuses to under node_modules.
  edits: (project) => [ownFile(join(project ? join(project, ".pi") : piHome(), "extensions", "lookover.ts"), loader())],
  advice: (project) => (project ? ["Pi loads a project's extensions only once you trust the project."] : []),
  obstacles: () => missingSource(SOURCE),
};
