import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterTest } from "../../support/cleanup.ts";
import { LOOKOVER, type Repo } from "../../support/repo.ts";
import { until } from "../../support/wait.ts";

/** Only what would use the network. All else is as VS Code comes. */
const OFFLINE_SETTINGS = {
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "typescript.disableAutomaticTypeAcquisition": true,
};

/** VS Code's server, with its settings and extensions in a temporary HOME. It serves one test's repository at a time. */
export class CodeServer {
  private readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "lookover-code-")));
  private readonly home = join(this.dir, "home");
  private readonly command = join(this.dir, "code");
  /** Where `lookover setup vscode` records the program and the place of its state. */
  readonly launchRecord = join(this.home, ".config", "lookover", "vscode.json");
  /** No LOOKOVER_HOME and no `lookover` on its PATH, like an editor started from a dock. */
  private readonly env = {
    PATH: [this.dir, ...process.env.PATH.split(":").filter((dir) => !Bun.which("lookover", { PATH: dir }))].join(":"),
    HOME: this.home,
    TMPDIR: this.dir,
    LANG: "C.UTF-8",
    EXTENSIONS_GALLERY: "{}",
  };

  constructor(
    private readonly atEnd = afterTest,
    env: Record<string, string> = {},
  ) {
    Object.assign(this.env, env);
    const installed = process.env.LOOKOVER_CODE_SERVER;
    if (!installed) throw new Error("run this suite with `npm run test:editors`");
    atEnd(() => rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 }));
    mkdirSync(join(this.home, "code", "User"), { recursive: true });
    const script = `#!/bin/sh
exec "${installed}/bin/node" "${installed}/share/code-server/out/node/entry.js" --user-data-dir "$HOME/code" \\
  --disable-telemetry --disable-update-check "$@"
`;
    writeFileSync(this.command, script, { mode: 0o755 });
  }

  /** Runs `lookover setup vscode`, which finds this editor as `code`. */
  async setUp(repo: Repo, ...flags: string[]): Promise<string> {
    const env = { ...repo.env, ...this.env, PATH: `${this.dir}:${repo.env.PATH}` };
    return (await promisify(execFile)(LOOKOVER, ["setup", "vscode", ...flags], { cwd: repo.root, env })).stdout;
  }

  /** Makes the windows that open from now on use this test's state and settings. */
  serve(repo: Repo, settings: Record<string, unknown> = {}): void {
    writeFileSync(this.launchRecord, JSON.stringify({ program: LOOKOVER, home: repo.env.LOOKOVER_HOME }));
    copyFileSync(join(repo.home, ".gitconfig"), join(this.home, ".gitconfig"));
    const all = JSON.stringify({
      ...OFFLINE_SETTINGS,
      "workbench.colorTheme": process.env.LOOKOVER_THEME,
      ...settings,
    });
    writeFileSync(join(this.home, "code", "User", "settings.json"), all);
  }

  /** Installs the extension, starts the server and returns its address. */
  async start(repo: Repo, askForTrust = false): Promise<string> {
    await this.setUp(repo);
    const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy", "--disable-getting-started-override"];
    flags.push("--ignore-last-opened", "--reconnection-grace-time=5");
    if (!askForTrust) flags.push("--disable-workspace-trust");
    const child = spawn(this.command, flags, { env: this.env, detached: true });
    const exited = once(child, "exit");
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
      });
    }
    this.atEnd(async () => {
      if (child.exitCode === null) process.kill(-child.pid, "SIGKILL");
      await exited;
    });
    return until(
      () => /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1],
      () => `code-server listens\n${output}`,
    );
  }
}
