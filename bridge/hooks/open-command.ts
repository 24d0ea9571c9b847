// The commands with which the person opens the review from an agent's prompt.
import { ownProgram } from "../../shared/install.ts";

export const OPEN_COMMANDS = ["changes", "diff", "review-changes"];
export const OPEN_DESCRIPTION = "Open the live review of the changes in Lookover";

/** What `lookover open` prints. For an agent that would not let the command itself reach the review. */
export async function openReview(folder: string): Promise<string> {
  const { stdout, stderr } = await Bun.$`${ownProgram()} open`.cwd(folder).quiet().nothrow();
  return `${stdout}${stderr}`.trim();
}
