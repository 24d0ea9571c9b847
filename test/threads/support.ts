import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PlaceInput, Thread } from "../../shared/protocol/index.ts";
import { type Files, numbered, Repo } from "../support/repo.ts";

export const BASE = numbered(20, "const value =");
export const CHANGED = BASE.replace("const value = 10\n", "const ten = compute();\n");

/** A repository and the person's client. By default line 10 of `a.ts` is changed. */
export class Review {
  readonly repo: Repo;
  readonly person: ReturnType<Repo["client"]>;

  constructor(committed: Files | null = { "a.ts": BASE }, working: Files = { "a.ts": CHANGED }) {
    this.repo = new Repo(committed ?? undefined).write(working);
    this.person = this.repo.client();
  }

  add(place: Partial<PlaceInput> = { line: 10 }, body = "why?"): Promise<Thread> {
    return this.person.request("thread/add", { place: { path: "a.ts", ...place }, body });
  }

  list(includeArchived = false): Promise<Thread[]> {
    return this.person.request("thread/list", { includeArchived });
  }

  /** Each thread as `path:line`, with its reason if it is stale. */
  async places(): Promise<string[]> {
    return (await this.list()).map(({ path, line, staleReason }) =>
      [line ? `${path}:${line}` : path, staleReason].filter(Boolean).join(" "),
    );
  }

  async placements(scope: PlaceInput["scope"], path = "a.ts") {
    const { oldPath, oldVersion, newVersion } = await this.person.request("review/file", { scope, path });
    const placed = await this.person.request("thread/placements", { path, oldPath, oldVersion, newVersion });
    return placed.map(({ placement }) => placement);
  }

  /** Gives the context to an agent session, and returns it. */
  async deliver(id = "one"): Promise<string> {
    const agent = this.repo.agent("bot");
    const { text, receipt } = await agent.request("context/get", { session: { agent: "bot", id } });
    await agent.request("context/delivered", { receipt });
    return text;
  }

  change(from: string, to: string, path = "a.ts"): void {
    this.repo.write({ [path]: this.repo.read(path).replace(from, to) });
  }

  move(from: string, to: string): void {
    renameSync(join(this.repo.root, from), join(this.repo.root, to));
  }

  remove(path: string): void {
    rmSync(join(this.repo.root, path));
  }

  /** A move that leaves the file system no way to tell: as an agent makes it, with one write and one deletion. */
  rewriteAs(from: string, to: string, text = this.repo.read(from)): void {
    this.repo.write({ [to]: text });
    this.remove(from);
  }
}
