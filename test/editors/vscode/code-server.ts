import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterTest } from "../../support/cleanup.ts";
import type { Repo } from "../../support/repo.ts";
import { until } from "../../support/wait.ts";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "comments.openView": "never",
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
  "files.autoSave": "off",
};

export interface ServerOptions {
  settings?: Record<string, unknown>;
  /** Left out: every workspace is trusted. */
  askForTrust?: boolean;
}

/** VS Code's server, with its own settings and extensions in a test's temporary HOME. */
export class CodeServer {
  /** What `lookover setup vscode` needs to find this editor as `code`. */
  readonly env: Record<string, string>;
  private readonly command: string;

  constructor(private readonly repo: Repo) {
    const installed = process.env.LOOKOVER_CODE_SERVER;
    if (!installed) throw new Error("run this suite with `npm run test:editors`");
    const bin = join(repo.dir, "bin");
    this.command = join(bin, "code");
    this.env = { PATH: `${bin}:${repo.env.PATH}`, EXTENSIONS_GALLERY: "{}" };
    mkdirSync(bin);
    const script = `#!/bin/sh
exec "${installed}/bin/node" "${installed}/share/code-server/out/node/entry.js" --user-data-dir "$HOME/code" \\
  --disable-telemetry --disable-update-check "$@"
`;
    writeFileSync(this.command, script, { mode: 0o755 });
  }

  async setUp(...flags: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.repo.run(["setup", "vscode", ...flags], { env: this.env });
    if (code !== 0) throw new Error(`setup failed: ${stderr}`);
    return stdout;
  }

  configure(settings: Record<string, unknown> = {}): void {
    const folder = join(this.repo.home, "code", "User");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  }

  /** Returns its address. It has no LOOKOVER_HOME and no `lookover` on its PATH, like an editor started from a dock. */
  async start({ settings, askForTrust }: ServerOptions): Promise<string> {
    this.configure(settings);
    const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy", "--disable-getting-started-override"];
    const more = ["--ignore-last-opened", ...(askForTrust ? [] : ["--disable-workspace-trust"])];
    const path = this.env.PATH.split(":").filter((dir) => !Bun.which("lookover", { PATH: dir }));
    const env = { ...this.env, PATH: path.join(":"), HOME: this.repo.home, TMPDIR: this.repo.dir, LANG: "C.UTF-8" };
    const child = spawn(this.command, [...flags, ...more], { env, detached: true });
    const exited = once(child, "exit");
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
      });
    }
    afterTest(async () => {
      if (child.exitCode === null) process.kill(-child.pid, "SIGKILL");
      await exited;
    });
    return until(
      () => /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1],
      () => `code-server listens\n${output}`,
    );
  }
}
