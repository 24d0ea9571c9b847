import { join } from "node:path";
import { packageDir } from "../../../shared/install.ts";
import { settingsFolder } from "../../hooks/homes.ts";
import { missingSource, pluginSettings } from "../../setup/agents/plugin.ts";
import type { AgentSetup } from "../../setup/agents/target.ts";
import { OWN_MARK, ownFile } from "../../setup/files/own.ts";

const piHome = (): string => settingsFolder("PI_CODING_AGENT_DIR", ".pi", "agent");
const extensionSource = (): string => join(packageDir(), "bridge", "agents", "pi", "extension.ts");

/** Pi does not start if an extension fails to load, so this one does nothing where Lookover is not installed. */
const loader = (): string => `// ${OWN_MARK}
import { existsSync } from "node:fs";

const source = ${JSON.stringify(extensionSource())};
const settings = ${pluginSettings()};

export default async function (pi) {
  if (existsSync(source)) (await import(source)).lookoverExtension(pi, settings);
}
`;

export const setup: AgentSetup = {
  name: "pi",
  home: piHome,
  // As TypeScript, so that Pi's own loader compiles what it imports: Node refuses to under node_modules.
  edits: (project) => [ownFile(join(project ? join(project, ".pi") : piHome(), "extensions", "lookover.ts"), loader())],
  advice: (project) => (project ? ["Pi loads a project's extensions only once you trust the project."] : []),
  obstacles: () => missingSource(extensionSource()),
};
