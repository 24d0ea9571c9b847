import { spawnSync } from "node:child_process";
import { type Finding, setupTargets } from "../bridge/main.ts";
import { Client } from "../shared/client/client.ts";
import { loadConfig } from "../shared/config/load.ts";
import { messageOf } from "../shared/errors.ts";
import { configFile, rootAround } from "../shared/places.ts";
import { plural } from "../shared/text/lines.ts";
import { isNewerRelease } from "../shared/wire.ts";
import { checkKeys } from "../tui/main.ts";

const OLDEST_GIT = "2.31";

/** Our errors read "cause; fix". */
function fault(subject: string, error: unknown): Finding {
  const [cause, ...fix] = messageOf(error).split("; ");
  return { ok: false, text: `${subject}: ${cause}`, fix: fix.join("; ") || undefined };
}

function checkGit(): Finding {
  const version = /\d+\.\d+(\.\d+)?/.exec(spawnSync("git", ["--version"], { encoding: "utf8" }).stdout ?? "")?.[0];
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
  try {
    const { stats } = await client.request("review/snapshot", {});
    const { pid, release } = await client.request("server/status", {});
    const facts = `release ${release}, pid ${pid}, ${plural(stats.files, "changed file")}, state in ${client.places.stateDir}`;
    return { ok: true, text: `server: ${facts}` };
  } catch (error) {
    return fault("server", error);
  }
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
  return [checkGit(), await checkConfig(), await checkServer(root), ...(await checkIntegrations(root))];
}
