import { existsSync } from "node:fs";
import { join } from "node:path";
import { launcherPath, packageDir } from "../../../shared/install.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import { markdownCommands } from "../../setup/agents/commands.ts";
import type { AgentSetup } from "../../setup/agents/target.ts";
import { ownEnvironment } from "../../setup/environment.ts";
import { OWN_MARK, ownFile } from "../../setup/files/own.ts";
import { opencodeHome } from "./names.ts";
import type { PluginSettings } from "./plugin/program.ts";

const pluginSource = (): string => join(packageDir(), "bridge", "hooks", "opencode", "plugin.ts");

/** The plugin stays in the package, so that an upgrade needs no new setup. */
function loader(): string {
  const settings: PluginSettings = { program: launcherPath(), env: ownEnvironment() ?? {}, waitSeconds: WAIT_SECONDS };
  return `// ${OWN_MARK}
import { lookoverPlugin } from ${JSON.stringify(pluginSource())};

export default lookoverPlugin(${JSON.stringify(settings, null, 2)});
`;
}

export const setup: AgentSetup = {
  name: "opencode",
  home: opencodeHome,
  edits(project) {
    const folder = project ? join(project, ".opencode") : opencodeHome();
    return [ownFile(join(folder, "plugins", "lookover.js"), loader()), ...markdownCommands(folder)];
  },
  advice: () => [],
  obstacles: () =>
    existsSync(pluginSource())
      ? []
      : [{ ok: false, text: `${pluginSource()} is missing`, fix: "install Lookover again" }],
};
