import { join } from "node:path";
import { packageDir } from "../../../shared/install.ts";
import { markdownCommands } from "../../setup/agents/commands.ts";
import { missingSource, pluginSettings } from "../../setup/agents/plugin.ts";
import type { AgentSetup } from "../../setup/agents/target.ts";
import { OWN_MARK, ownFile } from "../../setup/files/own.ts";
import { opencodeHome } from "./names.ts";

const pluginSource = (): string => join(packageDir(), "bridge", "hooks", "opencode", "plugin.ts");

const loader = (): string => `// ${OWN_MARK}
import { lookoverPlugin } from ${JSON.stringify(pluginSource())};

export default lookoverPlugin(${pluginSettings()});
`;

export const setup: AgentSetup = {
  name: "opencode",
  home: opencodeHome,
  edits(project) {
    const folder = project ? join(project, ".opencode") : opencodeHome();
    return [ownFile(join(folder, "plugins", "lookover.js"), loader()), ...markdownCommands(folder)];
  },
  advice: () => [],
  obstacles: () => missingSource(pluginSource()),
};
