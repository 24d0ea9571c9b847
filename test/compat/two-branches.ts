// Work on two branches. formats/1-two-branches holds what release 0.1.0 stored for it, and what that read back.
import { numbered, type Repo } from "../support/repo.ts";

/** Without `reviewed`, it only brings the repository to where the story leaves it. */
export async function playTwoBranches(repo: Repo, reviewed: boolean): Promise<void> {
  const person = reviewed ? repo.client() : undefined;
  const review = async (path: string, line: number) => {
    await person?.request("thread/add", { place: { path, line }, body: `About ${path}` });
    await person?.request("review/markViewed", { path, viewed: true });
  };
  repo.git("checkout", "-qb", "feature");
  await person?.request("plan/submit", { markdown: "# Approved\n\nChange `a.txt`" });
  await person?.request("plan/decide", { id: "p1", revision: 1, outcome: "approved" });
  repo.write({ "a.txt": numbered(31) });
  await review("a.txt", 31);
  repo.commit();
  await person?.request("thread/list", {});
  repo.git("checkout", "-q", "main");
  await person?.request("thread/list", {});
  repo.write({ "b.txt": numbered(6, "b") });
  await review("b.txt", 6);
  await person?.request("plan/submit", { markdown: "# Pending\n\nChange `b.txt`" });
  person?.close();
}

export async function readBothBranches(repo: Repo) {
  const person = repo.client();
  const files = (kind) =>
    person.request("review/snapshot", { scope: { kind } }).then(
      (snapshot) => snapshot.files.map(({ path, viewed }) => `${path}${viewed ? " viewed" : ""}`),
      () => "refused",
    );
  const read = async () => ({
    threads: await person.request("thread/list", {}),
    plans: await person.request("plan/list", {}),
    branch: await files("branch"),
    sinceLook: await files("since-look"),
    sincePlan: await files("since-plan"),
  });
  const main = await read();
  repo.git("stash");
  repo.git("checkout", "-q", "feature");
  return { main, feature: await read() };
}
