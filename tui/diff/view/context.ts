import type { Client } from "../../../shared/client/client.ts";
import type { Drafts } from "../../model/drafts.ts";
import type { Review } from "../../model/review.ts";
import type { Ui } from "../../widgets/ui.ts";
import type { Viewer } from "./viewer.ts";

/** The window's services, and the review of one worktree that is shown in it. */
export interface ReviewContext extends Ui {
  readonly client: Client;
  readonly drafts: Drafts;
  readonly review: Review;
  readonly viewer: Viewer;
}

/** The members of the context that one part uses. It can reach no others. */
export type Needs<Member extends keyof ReviewContext> = Pick<ReviewContext, Member>;
