// For agents that load a plugin. It stays in the package, so that an upgrade needs no new setup.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { launcherPath, packageDir } from "../../../shared/install.ts";
import { heldDir } from "../../../shared/sessions/files.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import { HELD_DENIAL } from "../../plugin/held-denial.ts";
import type { PluginSettings } from "../../plugin/program.ts";
import { ownEnvironment } from "../environment.ts";
import { OWN_MARK } from "../files/own.ts";
import type { Finding } from "../target.ts";

/**
 * How the file that the agent loads begins, in JavaScript. It outlives the package, so it has a gate of its own for
 * when the plugin cannot be loaded: `heldDenial(session, tool)`. `source` is the plugin's path in the package.
 */
export function loaderHead(agent: string, source: string, gated: Iterable<string>): string {
  const settings: PluginSettings = { program: launcherPath(), env: ownEnvironment() ?? {}, waitSeconds: WAIT_SECONDS };
  return `// ${OWN_MARK}
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";

const settings = ${JSON.stringify(settings, null, 2)};
// Beside the program as it is now, which an upgrade may have moved.
const source = existsSync(settings.program) ? join(realpathSync(settings.program), "../..", ${JSON.stringify(source)}) : "";

// The gate, where Lookover is uninstalled or broken.
function heldDenial(session, tool) {
  const held = ${JSON.stringify(`${heldDir(agent)}/`)} + session;
  if (!${JSON.stringify([...gated])}.includes(tool) || !existsSync(held)) return undefined;
  return ${JSON.stringify(`${HELD_DENIAL} `)} + held;
}
`;
}

export const missingSource = (source: string): Finding[] =>
  existsSync(join(packageDir(), source))
    ? []
    : [{ ok: false, text: `${join(packageDir(), source)} is missing`, fix: "install Lookover again" }];
