// The aids to reading a large change: turns, commits, flags and lookups. Each is a command with a list to pick from.

import { commands, type QuickPickItem, window } from "vscode";
import { Failure } from "../../shared/errors.ts";
import { placeLabel } from "../../shared/labels.ts";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { Scope } from "../../shared/protocol/index.ts";
import { movedAt } from "../../shared/reading/aids.ts";
import { statsLabel } from "../../shared/reading/text.ts";
import { otherSide } from "../../shared/sides.ts";
import { plural } from "../../shared/text/lines.ts";
import { blockAtCursor } from "../cursor/block.ts";
import { inChosenReview, openFile } from "../cursor/steps.ts";
import { rangeOf } from "../documents/lines.ts";
import { show } from "../documents/open.ts";
import { activeSide, uriOfSide } from "../documents/sides.ts";
import type { Commands } from "../messages.ts";
import { inert, mention, tell } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

/** Shows a list, and returns what was picked. With nothing to pick, it says why. */
async function pick<T>(title: string, items: (QuickPickItem & { value: T })[], empty: string): Promise<T | undefined> {
  if (items.length === 0) return void mention(empty);
  return (await window.showQuickPick(items, { title: inert(title), matchOnDescription: true, matchOnDetail: true }))
    ?.value;
}

/** A commit or a turn is read from its first file. */
async function read(review: Review, scope: Scope | undefined): Promise<void> {
  if (!scope) return;
  await review.setScope(scope);
  const [first] = review.shownFiles;
  if (first) await openFile(review, first.path);
}

const oneLine = (text: string): string | undefined => inert(text.trim().replace(/\s+/g, " ")) || undefined;

async function listTurns(review: Review): Promise<void> {
  const items = (await review.request("turn/list", {})).reverse().map((turn) => ({
    label: inert(`${turn.number}  ${turn.title}`),
    description: inert(`${agentLabel(turn.agent)} · ${statsLabel(turn.stats)}${turn.endedAt ? "" : " · running"}`),
    detail: turn.caveat,
    value: turn.scope,
  }));
  await read(review, await pick("Turns, the latest first", items, "no turn is recorded in this worktree yet"));
}

async function listCommits(review: Review): Promise<void> {
  const { label, commits, earlier } = await review.request("commit/list", { scope: review.wholeScope });
  const items = commits.map(({ id, subject, message, author, scope }) => ({
    label: inert(subject),
    description: inert(`${id.slice(0, 7)} · ${author}`),
    detail: oneLine(message.slice(subject.length)),
    value: scope,
  }));
  const title = `Commits · ${label}${earlier ? ` · ${earlier} earlier not listed` : ""}`;
  await read(review, await pick(title, items, "this branch has no commits of its own"));
}

async function step(review: Review, forward: boolean): Promise<void> {
  const { scope, text } = await review.request("scope/step", {
    scope: review.scope,
    within: review.wholeScope,
    forward,
  });
  if (text) mention(text);
  await read(review, scope);
}

async function listFlags(review: Review): Promise<void> {
  const { scope } = review;
  const { flags, unread } = await review.request("flag/list", { scope, live: true });
  const items = flags.map((flag) => ({
    label: flag.label,
    description: inert(placeLabel(flag)),
    detail: inert(flag.was === undefined ? flag.text : `${flag.was}  →  ${flag.text}`),
    value: flag,
  }));
  const title = `Look here first${unread.length ? ` · ${plural(unread.length, "file")} too large to examine` : ""}`;
  const flag = await pick(title, items, "nothing in this scope raises a flag");
  if (flag) await show(review, { ...flag, scope }, "take");
}

async function listUses(review: Review, near: string | undefined): Promise<void> {
  const { document, selection } = window.activeTextEditor ?? {};
  const range = selection?.isEmpty ? document?.getWordRangeAtPosition(selection.active) : selection;
  if (!document || !range) throw new Failure("not-found", "put the cursor on a word first");
  const word = document.getText(range);
  const { hits, more } = await review.request("search/uses", { word, near });
  const items = hits.map((hit) => ({
    label: inert(hit.text),
    description: inert(`${placeLabel(hit)}${hit.definition ? " · definition" : ""}`),
    value: hit,
  }));
  const hit = await pick(`Uses of ${word}${more ? `: the first ${hits.length}` : ""}`, items, "no file has that word");
  if (hit) await window.showTextDocument(review.uriOf(hit.path), { selection: rangeOf(hit) });
}

async function openAllFiles(review: Review): Promise<void> {
  const { scope, snapshot } = review;
  const resources = review.shownFiles.map(({ path }) => [
    review.uriOf(path),
    ...(["old", "new"] as const).map((side) => uriOfSide({ review, scope, path, side })),
  ]);
  await commands.executeCommand("vscode.changes", snapshot?.scopeLabel ?? "Changes", resources);
}

export function readingCommands(reviews: Reviews): Commands {
  const inReview = (run: (review: Review) => Promise<void>) => inChosenReview(reviews, run);

  async function tellOrigin(): Promise<void> {
    const { review, scope, path, block, stamp } = await blockAtCursor(reviews);
    const origins = await review.request("turn/origins", { scope, path });
    const origin = origins.stamp === stamp && origins.blocks.find((each) => each.block === block);
    tell(origin ? origin.text : "The file has just changed. Ask again.");
  }

  async function otherEnd(): Promise<void> {
    const { review, scope, path, stamp, side, line } = await blockAtCursor(reviews);
    const moved = movedAt(review.aids.marksOf({ path, stamp }).moved, side, line);
    if (!moved) return mention("this line did not move");
    const there = { path: moved.other.path, side: otherSide(side), line: moved.other.line + line - moved.from };
    await show(review, { scope, ...there }, "take");
  }

  return {
    listTurns: inReview(listTurns),
    listCommits: inReview(listCommits),
    nextInSeries: inReview((review) => step(review, true)),
    previousInSeries: inReview((review) => step(review, false)),
    listFlags: inReview(listFlags),
    listUses: inReview((review) => listUses(review, activeSide(reviews)?.path)),
    openAllFiles: inReview(openAllFiles),
    tellOrigin,
    otherEnd,
  };
}
