// For agents that load a plugin. It stays in the package, so that an upgrade needs no new setup.
import { existsSync } from "node:fs";
import { launcherPath } from "../../../shared/install.ts";
import { heldDir } from "../../../shared/sessions/files.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import { HELD_DENIAL } from "../../plugin/held-denial.ts";
import type { PluginSettings } from "../../plugin/program.ts";
import { ownEnvironment } from "../environment.ts";
import { OWN_MARK } from "../files/own.ts";
import type { Finding } from "../target.ts";

/**
 * How the file that the agent loads begins, in JavaScript. It outlives the package, so it has a gate of its own for
 * when the plugin cannot be loaded: `heldDenial(session, tool)`.
 */
export function loaderHead(agent: string, source: string, gated: Iterable<string>): string {
  const settings: PluginSettings = { program: launcherPath(), env: ownEnvironment() ?? {}, waitSeconds: WAIT_SECONDS };
  return `// ${OWN_MARK}
import { existsSync } from "node:fs";

const source = ${JSON.stringify(source)};
const settings = ${JSON.stringify(settings, null, 2)};

// The gate, where Lookover is uninstalled or broken.
function heldDenial(session, tool) {
  const held = ${JSON.stringify(`${heldDir(agent)}/`)} + session;
  if (!${JSON.stringify([...gated])}.includes(tool) || !existsSync(held)) return undefined;
  return ${JSON.stringify(`${HELD_DENIAL} `)} + held;
}
`;
}

export const missingSource = (source: string): Finding[] =>
  existsSync(source) ? [] : [{ ok: false, text: `${source} is missing`, fix: "install Lookover again" }];
