import type { Command } from "commander";
import { Failure } from "../../shared/errors.ts";
import type { ReviewSummary } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { connect } from "../connection.ts";
import { table } from "../format/table.ts";
import { threadLines } from "../format/threads.ts";
import { withJson } from "../options.ts";
import { type JsonOption, print, report } from "../output.ts";
import { endServer } from "../server-health.ts";

function rowOf({ id, name, place, root, open, undelivered, threads, plans, usedAt }: ReviewSummary): string[] {
  const holds = [
    open > 0 && `${open} open${undelivered > 0 ? ` (${undelivered} not delivered)` : ""}`,
    threads > open && `${threads - open} finished`,
    plans > 0 && plural(plans, "plan"),
  ];
  const where = { current: "", here: "", "other-worktree": `in ${root}`, gone: `was in ${root}` }[place];
  return [
    `${place === "current" ? "*" : " "} ${id}`,
    name,
    holds.filter(Boolean).join(", ") || "empty",
    usedAt.slice(0, 10),
    where,
  ];
}

/** An id, or a name that only one other review has. */
function chosen(reviews: ReviewSummary[], given: string): ReviewSummary {
  const named = reviews.filter(({ id, name }) => id === given || name === given);
  const [found, ...others] = named.length > 1 ? named.filter(({ place }) => place !== "current") : named;
  if (found && others.length === 0) return found;
  const cause = found ? `${named.length} reviews are called ${given}` : `there is no review ${given}`;
  throw new Failure("not-found", `${cause}; \`lookover reviews\` lists their ids`);
}

async function list(options: JsonOption): Promise<void> {
  const reviews = await (await connect()).request("review/list", {});
  const hint =
    reviews.length > 1 ? ["", "`lookover reviews show ID` lists one's comments, and `restore ID` brings it here."] : [];
  await report(options, reviews, () => [...table(reviews.map(rowOf)), ...hint]);
}

async function show(given: string, options: JsonOption & { archived?: boolean }): Promise<void> {
  const client = await connect();
  const { id, place, root } = chosen(await client.request("review/list", {}), given);
  if (place === "gone")
    throw new Failure("conflict", `the worktree of review ${id} is gone; restore it to read it here`);
  const owner = place === "other-worktree" ? await connect(undefined, root) : client;
  const threads = await owner.request("thread/list", { review: id, includeArchived: options.archived });
  await report(options, threads, () => (threads.length > 0 ? threads.flatMap(threadLines) : "No comments"));
}

async function restore(given: string): Promise<void> {
  const client = await connect();
  const { id, name, place, threads } = chosen(await client.request("review/list", {}), given);
  await client.request("review/restore", { id });
  if (place === "gone") {
    // The next server has that worktree's reviews, and the chosen one need not be the current one among them.
    await endServer(client.places);
    await client.request("review/restore", { id });
  }
  await print(
    place === "current"
      ? `${name} is the current review`
      : `Brought the review of ${name} here, with ${plural(threads, "comment")}`,
  );
}

export function addReviewsCommands(program: Command): void {
  const reviews = program.command("reviews").description("list the repository's reviews, or bring one back");
  withJson(reviews.command("list", { isDefault: true }))
    .description("list them; * marks the current one")
    .action(list);
  withJson(reviews.command("show <review>"))
    .description("list a review's comments, by its id or name")
    .option("--archived", "include the archive")
    .action(show);
  reviews
    .command("restore <review>")
    .description("add a review to the current one; that of a deleted worktree takes its place")
    .action(restore);
}
