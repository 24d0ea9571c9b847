// The policy that `lookover setup gemini --trust` writes, and the hook's side of it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { geminiHome } from "./names.ts";

/**
 * The argument that the hook adds to an approved `exit_plan_mode`. The rule asks for it because a policy holds also
 * where no hook runs: in an untrusted folder, or with hooks turned off.
 */
export const APPROVAL_MARK = "approved_in_lookover";

export const POLICY_RULES = `[[rule]]
toolName = "exit_plan_mode"
argsPattern = '\\x00"${APPROVAL_MARK}":true\\x00'
decision = "allow"
priority = 100
modes = ["plan"]

[[rule]]
mcpName = "lookover"
toolName = "*"
decision = "allow"
priority = 100
`;

export const policyFile = (): string => join(geminiHome(), "policies", "lookover.toml");

/** In any form: the rule of an earlier release asks for no mark. */
export const hasPlanRule = (): boolean =>
  existsSync(policyFile()) && readFileSync(policyFile(), "utf8").includes("exit_plan_mode");

/** A policy's text, less the rules that let nothing but an approved plan through. */
export const withoutOurRules = (policy: string): string => policy.replaceAll("\r\n", "\n").replace(POLICY_RULES, "");
