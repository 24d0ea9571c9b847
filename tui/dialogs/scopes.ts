import { SCOPE_MEANINGS } from "../../shared/labels.ts";
import type { Scope } from "../../shared/protocol/index.ts";
import type { Needs } from "../diff/view/context.ts";
import { span } from "../draw/text.ts";
import { sameScope } from "../model/review.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"review" | "viewer">;

type Offer = [name: string, meaning: string, scope: Scope];

const usual = (
  name: string,
  kind: Exclude<Scope["kind"], "commit" | "since-commit" | "patch" | "compare" | "pull-request">,
): Offer => [name, SCOPE_MEANINGS[kind], { kind }];

const USUAL: Offer[] = [
  usual("Working tree", "worktree"),
  usual("Since my last look", "since-look"),
  usual("Since the plan", "since-plan"),
  ["Last turn", SCOPE_MEANINGS.turn, { kind: "turn" }],
  usual("This round", "round"),
  usual("Staged", "staged"),
  usual("Unstaged", "unstaged"),
  usual("Branch", "branch"),
  ["Last commit", "HEAD", { kind: "commit", revision: "HEAD" }],
];
const NAME_WIDTH = Math.max(...USUAL.map(([name]) => name.length));

export function chooseScope(host: Host): void {
  const { scope: current, snapshot } = host.review;
  const isCurrent = (scope: Scope): boolean => sameScope(scope, current);
  const seen = new Map(host.viewer.earlierScopes);
  if (snapshot) seen.set(snapshot.scopeLabel, current);
  const others = [...seen].filter(([, scope]) => !USUAL.some(([, , offered]) => sameScope(scope, offered)));
  const offered = USUAL.filter(([, , { kind }]) => snapshot?.scopes?.includes(kind) ?? true);
  const choiceOf = ([name, meaning, scope]: Offer): Choice => ({
    text: name,
    before: [span(isCurrent(scope) ? "● " : "  ", "accent")],
    after: [span(" ".repeat(Math.max(0, NAME_WIDTH - name.length)) + meaning, "muted")],
    pick: () => host.viewer.setScope(scope),
  });
  const typed = (revision: string): Choice[] =>
    revision.includes("..")
      ? [choiceOf([`Range ${revision}`, "those commits", { kind: "commit", revision }])]
      : [
          choiceOf([`Commit ${revision}`, "that commit alone", { kind: "commit", revision }]),
          choiceOf([`Branch from ${revision}`, "with that as its base", { kind: "branch", base: revision }]),
        ];
  host.open(
    new Picker(host, {
      title: "Scope",
      placeholder: "Choose, or type a commit, a range or a base branch",
      verb: "switch",
      staysOnFailure: true,
      choices: offered.map(choiceOf),
      // Their labels hold commit messages and branch names, which must not take the place of a typed revision.
      extra: others.map(([label, scope]) => choiceOf([label, "", scope])),
      typed,
    }),
  );
}
