import { existsSync } from "node:fs";
import { join } from "node:path";
import { launcherPath, packageDir } from "../../../shared/install.ts";
import { opencodeHome } from "../../hooks/homes.ts";
import type { PluginSettings } from "../../hooks/opencode/program.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import { ownEnvironment } from "../environment.ts";
import { OWN_MARK, ownFile } from "../files/own.ts";
import { markdownCommands } from "./commands.ts";
import type { AgentSetup } from "./target.ts";

const pluginSource = (): string => join(packageDir(), "bridge", "hooks", "opencode", "plugin.ts");

/** The plugin stays in the package, so that an upgrade needs no new setup. */
function loader(): string {
  const settings: PluginSettings = { program: launcherPath(), env: ownEnvironment() ?? {}, waitSeconds: WAIT_SECONDS };
  return `// ${OWN_MARK}
import { lookoverPlugin } from ${JSON.stringify(pluginSource())};

export default lookoverPlugin(${JSON.stringify(settings, null, 2)});
`;
}

export const opencode: AgentSetup = {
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
