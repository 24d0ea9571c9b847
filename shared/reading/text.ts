// Turns, flags and the round's account as lines of text, for the command line and the agent's tool.
import { placeLabel } from "../labels.ts";
import type { Commit, Result, Round, RoundChange, Stats, Turn } from "../protocol/index.ts";
import { plural } from "../text/lines.ts";
import { visibleLine } from "../text/visible.ts";

export const statsLabel = ({ files, additions, deletions }: Stats): string =>
  files === 0 ? "no changes" : `${plural(files, "file")}, +${additions} -${deletions}`;

export function turnLines(turns: Turn[]): string[] {
  if (turns.length === 0) return ["No turn is recorded in this worktree yet; an agent's next prompt starts one"];
  return turns.map(({ number, agent, title, stats, endedAt, caveat }) => {
    const notes = [statsLabel(stats), endedAt === undefined && "running", caveat].filter(Boolean).join("; ");
    return visibleLine(`${number}  ${agent}  ${title}  (${notes})`);
  });
}

export function flagLines({ flags, unread }: Result<"flag/list">): string[] {
  const lines = flags.flatMap(({ label, text, was, ...place }) => [
    `${label}  ${placeLabel(place)}`,
    ...(was === undefined ? [`    ${text}`] : [`    was  ${was}`, `    now  ${text}`]),
  ]);
  return [...(flags.length > 0 ? lines : ["No flags"]), ...unread.map((path) => `Too large to examine: ${path}`)].map(
    visibleLine,
  );
}

export function roundLines(round: Round | null): string[] {
  if (!round) return ["No review has been sent yet, so there is no round to account for"];
  const changeLine = (change: RoundChange): string => `  ${placeLabel(change)}`;
  return [
    round.summary,
    ...round.threads.map(({ id, text, thread }) => `  ${id}  ${placeLabel(thread)}  ${text}`),
    ...(round.unasked.length > 0 ? ["Nobody asked for:", ...round.unasked.map(changeLine)] : []),
  ].map(visibleLine);
}

export function commitLines({ label, commits, earlier }: Result<"commit/list">): string[] {
  const entry = ({ id, author, message }: Commit): string[] => {
    const [subject, ...body] = message.split(/\r?\n/);
    return ["", `${id.slice(0, 7)}  ${subject}  (${author})`, ...body.map((line) => `    ${line}`.trimEnd())];
  };
  const heading = `${label}: ${plural(commits.length + earlier, "commit")}${earlier ? `, the first ${earlier} not listed` : ""}`;
  return [heading, ...commits.flatMap(entry)].map(visibleLine);
}
