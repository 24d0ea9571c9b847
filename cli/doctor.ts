import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type Finding, setupTargets } from "../bridge/main.ts";
import { Client } from "../shared/client/client.ts";
import { NOT_ANSWERING, NOT_READY } from "../shared/client/server-process.ts";
import { loadConfig } from "../shared/config/load.ts";
import { messageOf } from "../shared/errors.ts";
import { configFile, rootAround } from "../shared/places.ts";
import { plural } from "../shared/text/lines.ts";
import { isNewerRelease } from "../shared/wire.ts";
import { within } from "../shared/within.ts";
import { checkKeys } from "../tui/main.ts";
import { serverHealth } from "./server-health.ts";

const OLDEST_GIT = "2.31";
const PATIENCE_SECONDS = 3.5;

/** Our errors read "cause; fix". */
function fault(subject: string, error: unknown): Finding {
  const [cause, ...fix] = messageOf(error).split("; ");
  return { ok: false, text: `${subject}: ${cause}`, fix: fix.join("; ") || undefined };
}

async function checkGit(): Promise<Finding> {
  const asked = promisify(execFile)("git", ["--version"], { timeout: PATIENCE_SECONDS * 1000, killSignal: "SIGKILL" });
  const output = await within(
    PATIENCE_SECONDS,
    asked.then(
      ({ stdout }) => stdout,
      () => "",
    ),
  ).catch(() => undefined);
  if (output === undefined || asked.child.killed)
    return { ok: false, text: "git: `git --version` hangs", fix: "check the git that is first on PATH" };
  const version = /\d+\.\d+(\.\d+)?/.exec(output)?.[0];
  const fix = `install git ${OLDEST_GIT} or later, and put it on PATH`;
  if (!version) return { ok: false, text: "git: not found", fix };
  return isNewerRelease(OLDEST_GIT, version)
    ? { ok: false, text: `git: ${version} is too old`, fix }
    : { ok: true, text: `git: ${version}` };
}

function checkConfig(): Promise<Finding> {
  return loadConfig()
    .then(checkKeys)
    .then(
      () => ({ ok: true, text: `configuration: ${configFile()} is valid, or absent` }),
      (error: unknown) => fault("configuration", error),
    );
}

async function checkServer(root: string | undefined): Promise<Finding> {
  if (root === undefined) return { ok: true, text: "server: not checked, as this is not a git repository" };
  const client = new Client({ root, hello: { role: "user" } });
  const reading = client.request("review/snapshot", {}).then(({ stats }): Finding => {
    const { release, pid } = client.welcome ?? {};
    const facts = `release ${release}, pid ${pid}, ${plural(stats.files, "changed file")}, state in ${client.places.stateDir}`;
    return { ok: true, text: `server: ${facts}` };
  });
  // A server that waits for git still answers this, and a hung one does not.
  let hangs = false;
  serverHealth(client.places).then(
    (health) => {
      hangs = health.running && !health.answering;
    },
    () => {},
  );
  const finding = reading.catch((error: unknown) => fault("server", error));
  return within(PATIENCE_SECONDS, finding).catch(() => fault("server", hangs ? NOT_ANSWERING : NOT_READY));
}

async function checkIntegrations(root: string | undefined): Promise<Finding[]> {
  const checks = (await setupTargets()).map(async (target): Promise<Finding[]> => {
    try {
      const { present, installed, findings } = await target.inspect(root);
      if (findings.length) return findings.map((finding) => ({ ...finding, text: `${target.title}: ${finding.text}` }));
      if (installed) return [{ ok: true, text: `${target.title}: set up` }];
      return present
        ? [{ ok: true, text: `${target.title}: not set up; \`lookover setup ${target.name}\` connects it` }]
        : [];
    } catch (error) {
      return [fault(target.title, error)];
    }
  });
  return (await Promise.all(checks)).flat();
}

export async function examine(): Promise<Finding[]> {
  const root = rootAround(".");
  const ours = await Promise.all([checkGit(), checkConfig(), checkServer(root)]);
  return [...ours, ...(await checkIntegrations(root))];
}
