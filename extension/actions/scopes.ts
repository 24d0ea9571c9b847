import { basename } from "node:path";
import { window, workspace } from "vscode";
import { SCOPE_MEANINGS } from "../../shared/labels.ts";
import type { Scope } from "../../shared/protocol/index.ts";
import { sinceLookIn } from "../../shared/sides.ts";
import { openFile } from "../cursor/steps.ts";
import { activeSide, otherSideOf } from "../documents/sides.ts";
import type { Commands } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

const CHOICES: { scope: Scope["kind"]; label: string }[] = [
  { scope: "worktree", label: "Working tree" },
  { scope: "since-look", label: "Since my last look" },
  { scope: "since-plan", label: "Since the plan was approved" },
  { scope: "turn", label: "Last turn" },
  { scope: "round", label: "This round" },
  { scope: "staged", label: "Staged" },
  { scope: "unstaged", label: "Unstaged" },
  { scope: "branch", label: "Branch…" },
  { scope: "commit", label: "Commit or range…" },
  { scope: "patch", label: "Patch file…" },
];

async function patchScope(review: Review): Promise<Scope | undefined> {
  const [file] = (await window.showOpenDialog({ title: "Review a patch", defaultUri: review.uriOf("") })) ?? [];
  if (!file) return undefined;
  const text = new TextDecoder().decode(await workspace.fs.readFile(file));
  return (await review.request("patch/load", { text, name: basename(file.path) })).scope;
}

async function completed(review: Review, kind: Scope["kind"]): Promise<Scope | undefined> {
  if (kind === "patch") return patchScope(review);
  if (kind === "compare" || kind === "since-commit" || kind === "pull-request") return undefined;
  if (kind === "since-look") return sinceLookIn(review.scope);
  if (kind === "branch") {
    const base = await window.showInputBox({ title: "Base branch", prompt: "Leave it empty to have it detected" });
    return base === undefined ? undefined : { kind, base: base.trim() || undefined };
  }
  if (kind === "commit") {
    const revision = (await window.showInputBox({ title: "Commit or range", value: "HEAD" }))?.trim();
    return revision ? { kind, revision } : undefined;
  }
  return { kind };
}

export function scopeCommands(reviews: Reviews): Commands {
  /** A diff that is on screen goes along, so that the editor and the list name the same scope. */
  async function switchTo(review: Review | undefined, kind: Scope["kind"]): Promise<void> {
    const scope = review && (await completed(review, kind));
    if (!scope) return;
    await review.setScope(scope);
    const uri = window.activeTextEditor?.document.uri;
    const at = activeSide(reviews);
    if (!uri || !otherSideOf(uri) || at?.review !== review) return;
    const file = review.file(at.path) ?? review.snapshot?.files[0];
    if (file) await openFile(review, file.path);
  }

  async function chooseScope(row?: { review?: Review }): Promise<void> {
    const review = row?.review ?? (await reviews.choose());
    if (!review) return;
    const choices = CHOICES.filter(({ scope }) => review.snapshot?.scopes?.includes(scope) ?? true).map((choice) => ({
      ...choice,
      description: SCOPE_MEANINGS[choice.scope],
    }));
    const picked = await window.showQuickPick(choices, {
      placeHolder: `Now: ${review.snapshot?.scopeLabel ?? "nothing"}`,
    });
    if (picked) await switchTo(review, picked.scope);
  }

  // A button in a view's title is given the row that has the focus.
  const shortcut = (kind: Scope["kind"]) => async (row?: { review?: Review }) =>
    switchTo(row?.review ?? (await reviews.choose()), kind);
  return {
    chooseScope,
    showWorktree: shortcut("worktree"),
    showSinceLook: shortcut("since-look"),
    showSincePlan: shortcut("since-plan"),
  };
}
