import { join } from "node:path";
import { markdownCommands } from "../../setup/agents/commands.ts";
import { loaderHead, missingSource } from "../../setup/agents/plugin.ts";
import type { AgentSetup } from "../../setup/agents/target.ts";
import { ownFile } from "../../setup/files/own.ts";
import { OPENCODE_TOOLS, opencodeHome } from "./names.ts";

const SOURCE = "bridge/hooks/opencode/plugin.ts";

const loader = (): string => `${loaderHead("opencode", SOURCE, OPENCODE_TOOLS.keys())}
async function hold({ sessionID, tool }) {
  const denial = heldDenial(sessionID, tool);
  if (denial) throw new Error(denial);
}

const plugin = async () => (await import(source)).lookoverPlugin(settings);

export default {
  id: "lookover",
  server: (input) => plugin().then(({ server }) => server(input)).catch(() => ({ "tool.execute.before": hold })),
  setup: (context) =>
    plugin().then(({ setup }) => setup(context)).catch(async () => void (await context.tool?.hook?.("execute.before", hold))),
};
`;

export const setup: AgentSetup = {
  name: "opencode",
  home: opencodeHome,
  edits(project) {
    const folder = project ? join(project, ".opencode") : opencodeHome();
    return [ownFile(join(folder, "plugins", "lookover.js"), loader()), ...markdownCommands(folder)];
  },
  advice: () => [],
  obstacles: () => missingSource(SOURCE),
};
