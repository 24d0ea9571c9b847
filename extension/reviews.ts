import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { commands, EventEmitter, type Memento, window, workspace } from "vscode";
import type { Launch } from "../shared/client/socket.ts";
import { Failure, messageOf } from "../shared/errors.ts";
import { rootAround } from "../shared/places.ts";
import { realPath } from "../shared/system/system.ts";
import { findLaunch } from "./connection/launch.ts";
import { Review, type ReviewChange, type Worktree } from "./review.ts";

/** Why there is no review. The views' welcome texts are chosen by `kind`. */
interface Obstacle {
  kind: "untrusted" | "noRepository" | "noProgram";
  text: string;
}

function worktreeAround(folder: string): Worktree[] {
  const root = rootAround(folder);
  if (root === undefined) return [];
  const spelled = resolve(folder, relative(realPath(folder), root));
  return [{ root, folder: existsSync(spelled) && realPath(spelled) === root ? spelled : root }];
}

/** The reviews of this window: one for each worktree that a workspace folder is in, and one from the inbox. */
export class Reviews {
  private readonly changes = new EventEmitter<ReviewChange>();
  private readonly additions = new EventEmitter<Review>();
  private readonly listChanges = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  readonly onDidAdd = this.additions.event;
  readonly onDidChangeList = this.listChanges.event;
  all: Review[] = [];
  obstacle: Obstacle | undefined;
  /** The worktree outside the workspace that the person opened from the inbox last. */
  private visited: string | undefined;

  constructor(private readonly memory: Memento) {}

  /** Opens and closes reviews to match the workspace. */
  sync(): void {
    const before = this.all;
    this.obstacle = undefined;
    this.all = this.wanted();
    for (const review of before.filter((old) => !this.all.includes(old))) review.dispose();
    for (const review of this.all.filter((added) => !before.includes(added))) {
      this.additions.fire(review);
      void review.connect();
    }
    this.listChanges.fire();
  }

  restart(): void {
    this.dispose();
    this.sync();
  }

  /** Opens a worktree's review beside the workspace's, in place of the one that was visited before. */
  visit(root: string): Review {
    if (!this.at(root)) this.visited = root;
    this.sync();
    const review = this.at(root);
    if (!review) throw new Failure("unavailable", this.obstacle?.text ?? `${root} is no longer a worktree`);
    return review;
  }

  isVisited({ worktree }: Review): boolean {
    return worktree.root === this.visited;
  }

  leave(review: Review): void {
    if (this.isVisited(review)) this.visited = undefined;
    this.sync();
  }

  at(root: string | undefined): Review | undefined {
    return this.all.find((review) => review.worktree.root === root);
  }

  /** Every review. With none, looks again, and fails with the reason. */
  require(): Review[] {
    if (this.all.length === 0) this.sync();
    if (this.obstacle) throw new Failure("unavailable", this.obstacle.text);
    return this.all;
  }

  /** The only review, or the one that the person picks. */
  async choose(): Promise<Review | undefined> {
    if (this.require().length === 1) return this.all[0];
    const items = this.all.map((review) => ({ label: review.name, description: review.worktree.folder, review }));
    return (await window.showQuickPick(items, { placeHolder: "Which worktree?" }))?.review;
  }

  dispose(): void {
    for (const review of this.all.splice(0)) review.dispose();
  }

  private wanted(): Review[] {
    if (!workspace.isTrusted) {
      return this.blockedBy(
        "untrusted",
        "this workspace is not trusted, so nothing was started; trust it to review it",
      );
    }
    const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const paths = [...(this.visited ? [this.visited] : []), ...folders.map(({ uri }) => uri.fsPath)];
    const worktrees = new Map(paths.flatMap(worktreeAround).map((one) => [one.root, one]));
    if (worktrees.size === 0) {
      return this.blockedBy("noRepository", 'no open folder is in a git repository; open one, or run "git init"');
    }
    let launch: Launch;
    try {
      launch = findLaunch();
    } catch (error) {
      return this.blockedBy("noProgram", messageOf(error));
    }
    void commands.executeCommand("setContext", "lookover.state", "ready");
    return [...worktrees.values()].map(
      (one) => this.at(one.root) ?? new Review(one, launch, this.memory, this.changes),
    );
  }

  private blockedBy(kind: Obstacle["kind"], text: string): Review[] {
    this.obstacle = { kind, text };
    void commands.executeCommand("setContext", "lookover.state", kind);
    return [];
  }
}
