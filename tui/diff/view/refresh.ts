import type { Needs } from "./context.ts";

type Host = Needs<"review" | "viewer">;

/** Asks again for everything on the screen. */
export async function refreshAll(host: Host): Promise<void> {
  host.review.files.forgetContents();
  await Promise.all([
    host.review.loadSnapshot(),
    refreshThreads(host),
    host.review.loadCoverage(),
    host.review.agents.load(),
  ]);
  await host.viewer.sync();
  host.viewer.aidLoader.loadSoon();
}

/** Returns once the screen shows every write to these files' threads that was acknowledged before the call. */
export async function refreshThreads({ review, viewer }: Host, paths?: string[]): Promise<void> {
  review.files.forgetThreads(paths);
  await review.loadThreads();
  await viewer.sync();
}
