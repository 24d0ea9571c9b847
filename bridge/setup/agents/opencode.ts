import { existsSync } from "node:fs";
import { join } from "node:path";
import { launcherPath, packageDir } from "../../../shared/install.ts";
import { opencodeHome } from "../../hooks/homes.ts";
import type { PluginSettings } from "../../hooks/opencode/program.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import { OPEN_COMMANDS } from "../../hooks/tool-names.ts";
import { OWN_MARK, ownFile } from "../files/own.ts";
import { AFTER_OPENING, commandLine, OPEN_DESCRIPTION, ownEnvironment } from "./entries.ts";
import type { AgentSetup } from "./target.ts";

const BUILT_IN_COMMANDS = ["diff"];

const pluginSource = (): string => join(packageDir(), "bridge", "hooks", "opencode", "plugin.ts");

/** The plugin stays in the package, so that an upgrade needs no new setup. */
function loader(): string {
  const settings: PluginSettings = { program: launcherPath(), env: ownEnvironment() ?? {}, waitSeconds: WAIT_SECONDS };
  return `// ${OWN_MARK}
import { lookoverPlugin } from ${JSON.stringify(pluginSource())};

export default lookoverPlugin(${JSON.stringify(settings, null, 2)});
`;
}

const openCommand = (): string => `---
# ${OWN_MARK}
description: ${OPEN_DESCRIPTION}
---
!\`${commandLine("open")}\`

${AFTER_OPENING}
`;

export const opencode: AgentSetup = {
  name: "opencode",
  home: opencodeHome,
  edits(project) {
    const folder = project ? join(project, ".opencode") : opencodeHome();
    const commands = OPEN_COMMANDS.filter((name) => !BUILT_IN_COMMANDS.includes(name));
    return [
      ownFile(join(folder, "plugins", "lookover.js"), loader()),
      ...commands.map((name) => ownFile(join(folder, "commands", `${name}.md`), openCommand())),
    ];
  },
  advice: () => [],
  obstacles: () =>
    existsSync(pluginSource())
      ? []
      : [{ ok: false, text: `${pluginSource()} is missing`, fix: "install Lookover again" }],
};
