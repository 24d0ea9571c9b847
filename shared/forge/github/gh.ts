// Runs the person's own `gh`, which holds their token. Lookover never sees it.

import * as z from "zod/mini";
import { codeOf, Failure } from "../../errors.ts";
import { Refusal } from "../forge.ts";
import type { Ran, RunHow } from "../program.ts";
import { runProgram } from "../program.ts";

const PATIENCE_SECONDS = 120;
const NOT_SIGNED_IN = 4;

/** Whatever would make gh ask, colour, page or log. */
const PLAIN = {
  ...{
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    GH_NO_EXTENSION_UPDATE_NOTIFIER: "1",
    NO_COLOR: "1",
    GH_PAGER: "cat",
  },
  ...{
    GH_FORCE_TTY: undefined,
    CLICOLOR_FORCE: undefined,
    GH_DEBUG: undefined,
    DEBUG: undefined,
    GIT_OPTIONAL_LOCKS: "0",
  },
};

const Complaint = z.object({ errors: z.array(z.union([z.string(), z.object({ message: z.string() })])) });

function detailsIn(stdout: string): string[] {
  try {
    return Complaint.parse(JSON.parse(stdout)).errors.map((error) =>
      typeof error === "string" ? error : error.message,
    );
  } catch {
    return [];
  }
}

function explain({ code, stdout, stderr }: Ran): Failure {
  const details = detailsIn(stdout);
  const [first = "it was stopped before it answered"] = stderr.split("\n").filter(Boolean);
  const said = [...new Set([first.replace(/^gh: /, ""), ...details])].join(": ").slice(0, 300);
  if (code === NOT_SIGNED_IN || /HTTP 401/.test(stderr))
    return new Refusal("forbidden", "gh is not signed in to this host; run `gh auth login`");
  if (/rate limit|too quickly/i.test(said))
    return new Refusal("limit", "GitHub's rate limit is reached; try again in a few minutes");
  if (/no git remotes|none of the git remotes/.test(stderr))
    return new Refusal(
      "not-found",
      "no remote of this repository is on a GitHub host that gh knows; run `gh auth login`, or give the pull request's address",
    );
  if (/Could not resolve to a (PullRequest|Repository)/.test(said))
    return new Refusal("not-found", "GitHub has no such pull request, or you may not see it; check the number");
  if (/HTTP 4\d\d/.test(stderr)) return new Refusal("invalid", `GitHub refused: ${said}; nothing here was lost`);
  return new Failure("unavailable", `gh failed: ${said}; try again, which posts nothing twice`);
}

export async function gh<T>(
  args: string[],
  answer: z.ZodMiniType<T>,
  how: Pick<RunHow, "cwd" | "input" | "onStart">,
): Promise<T> {
  const ran = await runProgram("gh", args, { ...how, env: PLAIN, seconds: PATIENCE_SECONDS }).catch(
    (error: unknown) => {
      if (codeOf(error) !== "ENOENT") throw error;
      throw new Refusal(
        "unavailable",
        "pull requests need GitHub's `gh`, which is not on PATH; install it, and run `gh auth login`",
      );
    },
  );
  if (ran.code !== 0) throw explain(ran);
  try {
    return answer.parse(JSON.parse(ran.stdout));
  } catch {
    throw new Failure("unavailable", "GitHub's answer was not the expected one; try again, which posts nothing twice");
  }
}
