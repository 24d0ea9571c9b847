// A hook's side of the gate. It fails closed for a session that is held, and for no other.
import { existsSync } from "node:fs";
import { placesFor } from "../../shared/places.ts";
import { allHeldPublishedFile, isHeld, readHeld, readPlanPlace } from "../../shared/sessions/gate-files.ts";
import { within } from "../../shared/within.ts";
import { causeOf, type Hook, mayBeReviewed } from "./hook.ts";
import { ANSWER_PATIENCE_SECONDS, NEWS_PATIENCE_SECONDS } from "./timing.ts";

export interface ToolUse {
  tool: "edit" | "shell";
  command?: string;
  /** What an edit writes. A comment on one of these goes to this session. */
  files?: string[];
}

const NOT_APPROVED = "Lookover denied this: the user has not approved a plan.";

/** The server judges a configuration that cannot be read. */
async function mayRequirePlan(): Promise<boolean> {
  const { loadConfig } = await import("../../shared/config/load.ts");
  return loadConfig().then(
    ({ requirePlan }) => requirePlan,
    () => true,
  );
}

/** The files may lag behind the server, or the session brings a plan that this worktree's server has yet to take over. */
function isWorthAsking({ name, root }: Hook): boolean {
  const place = name && readPlanPlace(name);
  if (place?.settled && place.root !== root) return true;
  return mayBeReviewed(root) && !(name && existsSync(allHeldPublishedFile(placesFor(root).stateDir)));
}

/** What the last server to know of the session said. */
function publishedDenial({ name }: Hook, tool: ToolUse["tool"]): string | undefined {
  if (!name || !isHeld(name)) return undefined;
  return (readHeld(name) ?? { edit: NOT_APPROVED, shell: undefined })[tool];
}

async function judge(hook: Hook, { tool, command }: ToolUse): Promise<string | undefined> {
  const needsPlan = tool === "edit" && (await mayRequirePlan());
  const mayBeHeld = needsPlan || (hook.name !== undefined && isHeld(hook.name));
  if (!mayBeHeld && !isWorthAsking(hook)) return undefined;
  const { planRoot, session } = hook;
  try {
    const asked = hook.request("gate/check", { session, tool, command }, planRoot);
    const answer = await within(mayBeHeld ? ANSWER_PATIENCE_SECONDS : NEWS_PATIENCE_SECONDS, asked);
    hook.keepReceipt(answer.receipt, planRoot);
    return answer.allowed ? undefined : (answer.reason ?? NOT_APPROVED);
  } catch (error) {
    const required = needsPlan ? "Lookover denied this edit: the user's configuration sets requirePlan." : undefined;
    const reason = publishedDenial(hook, tool) ?? required;
    return (
      reason &&
      `${reason} The review server cannot be asked now (${causeOf(error)}). Tell the user to run \`lookover doctor\`.`
    );
  }
}

/** Notes the tool's use, and says why it may not run, if it may not. */
export async function denialOf(hook: Hook, use: ToolUse): Promise<string | undefined> {
  hook.note("tool", { edited: use.files });
  return judge(hook, use);
}
