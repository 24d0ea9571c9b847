// For agents that load a plugin. It stays in the package, so that an upgrade needs no new setup.
import { existsSync } from "node:fs";
import { launcherPath } from "../../../shared/install.ts";
import { WAIT_SECONDS } from "../../hooks/timing.ts";
import type { PluginSettings } from "../../plugin/program.ts";
import { ownEnvironment } from "../environment.ts";
import type { Finding } from "../target.ts";

/** As JavaScript. */
export function pluginSettings(): string {
  const settings: PluginSettings = { program: launcherPath(), env: ownEnvironment() ?? {}, waitSeconds: WAIT_SECONDS };
  return JSON.stringify(settings, null, 2);
}

export const missingSource = (source: string): Finding[] =>
  existsSync(source) ? [] : [{ ok: false, text: `${source} is missing`, fix: "install Lookover again" }];
