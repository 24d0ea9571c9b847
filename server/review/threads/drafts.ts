import type { Database } from "bun:sqlite";
import type { Draft } from "../../../shared/protocol/index.ts";
import { type Anchor, shownRange } from "./anchor.ts";
import { type AnchorContext, resolveAnchor } from "./resolved-anchor.ts";

interface DraftRow {
  id: string;
  text: string;
  anchor: string | null;
  updated_at: number;
}

/** Where a comment was begun. Storage format 1 has no review. */
export interface Begun {
  anchor: Anchor;
  review?: string;
}

/** Half-typed text. A new comment's draft holds the anchor that was taken before the typing began. */
export class Drafts {
  constructor(private readonly db: Database) {}

  open({ anchor, review }: Begun): Draft {
    const [id, now] = [`comment:${crypto.randomUUID()}`, new Date()];
    this.db.run("INSERT INTO drafts VALUES (?, '', ?, ?)", [id, JSON.stringify({ ...anchor, review }), now.getTime()]);
    const { path, side, lines, quote } = anchor;
    return { id, text: "", updatedAt: now.toISOString(), place: { path, side, ...shownRange(lines), quote } };
  }

  save(id: string, text: string): void {
    const upsert = "INSERT INTO drafts VALUES (?1, ?2, NULL, ?3) ON CONFLICT DO UPDATE SET text = ?2, updated_at = ?3";
    this.db.run(upsert, [id, text, Date.now()]);
  }

  begun(id: string): Begun | undefined {
    const row = this.db.query<DraftRow, [string]>("SELECT * FROM drafts WHERE id = ?").get(id);
    if (!row?.anchor) return undefined;
    const { review, ...anchor }: Anchor & Pick<Begun, "review"> = JSON.parse(row.anchor);
    return { anchor, review };
  }

  /** The texts by id, newest first. */
  startingWith(prefix: string): Map<string, string> {
    const rows = this.db.query<DraftRow, [string]>(
      "SELECT * FROM drafts WHERE instr(id, ?) = 1 AND text != '' ORDER BY updated_at DESC, rowid DESC",
    );
    return new Map(rows.all(prefix).map(({ id, text }) => [id, text]));
  }

  discard(id: string | undefined): void {
    if (id) this.db.run("DELETE FROM drafts WHERE id = ?", [id]);
  }

  list(context: AnchorContext): Promise<Draft[]> {
    const rows = this.db.query<DraftRow, []>(
      "SELECT * FROM drafts WHERE text != '' ORDER BY updated_at DESC, rowid DESC",
    );
    return Promise.all(
      rows.all().map(async (row) => {
        const draft = { id: row.id, text: row.text, updatedAt: new Date(row.updated_at).toISOString() };
        if (!row.anchor) return draft;
        const anchor: Anchor = JSON.parse(row.anchor);
        const { path, range } = await resolveAnchor(context, anchor);
        return { ...draft, place: { path, side: anchor.side, ...shownRange(range), quote: anchor.quote } };
      }),
    );
  }
}
