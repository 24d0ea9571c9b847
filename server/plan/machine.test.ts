import { expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../../shared/errors.ts";
import { carriedBy, holdsEdits, isDecided, step } from "./machine.ts";

const revision = fc.integer({ min: 1, max: 4 });
const markdown = fc.constantFrom("# A", "# B\nstep");
const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), ...fields });
const comment = fc.record({ id: fc.constantFrom("x", "y"), body: fc.constant("note") });
const submit = kind("submit", { markdown, title: fc.constant("T") });
const event = fc.oneof(
  submit,
  kind("decide", {
    revision,
    outcome: fc.constantFrom("approved", "edited", "rejected", "closed"),
    markdown: fc.option(markdown, { nil: undefined }),
    comments: fc.array(comment, { maxLength: 1 }),
  }),
  kind("comment", { revision, comment }),
  kind("uncomment", { commentId: fc.constantFrom("x", "y") }),
  kind("deliver", { revision }),
  ...["withdraw", "approve-in-agent", "release"].map((name) => kind(name)),
);

/** Checks each step that is not refused, in many seeded lives of a plan. */
function everyStep(check) {
  const life = fc.property(submit, fc.array(event, { maxLength: 30, size: "max" }), (first, events) => {
    let before = step([], first);
    for (const each of events) {
      let after = before;
      try {
        after = step(Object.freeze(before.map(Object.freeze)), each);
      } catch (error) {
        if (error instanceof Failure) continue;
        throw error;
      }
      check(before, each, after);
      before = after;
    }
  });
  fc.assert(life, { seed: 2, numRuns: 1000 });
}

test("only a decision on the pending revision, or one in the agent's prompt after a hand-over, approves", () => {
  let approvals = 0;
  everyStep((before, event, after) => {
    const [was, now] = [before.at(-1), after.at(-1)];
    expect(after.slice(0, -1).filter(({ state }) => state === "approved" || state === "pending")).toEqual([]);
    if (now.state !== "approved" || was.state === "approved") return;
    approvals++;
    if (was.state === "withdrawn") expect(event.kind).toBe("approve-in-agent");
    else expect([was.state, event.outcome, event.revision]).toEqual(["pending", "approved", was.revision]);
  });
  expect(approvals).toBeGreaterThan(100);
});

test("a decision never changes", () => {
  const decision = ({ released: _, deliveredWith: __, ...rest }) => rest;
  everyStep((before, _, after) => {
    for (const [index, was] of before.entries()) {
      if (isDecided(was.state)) expect(decision(after[index])).toEqual(decision(was));
    }
  });
});

test("the gate opens only by an approval, a release, or the hand-over of a pending plan", () => {
  everyStep((before, event, after) => {
    if (event.kind === "submit") expect(holdsEdits(after.at(-1))).toBe(true);
    if (!holdsEdits(before.at(-1)) || holdsEdits(after.at(-1))) return;
    const causes = before.at(-1).state === "pending" ? ["approved", "release", "withdraw"] : ["release"];
    expect(causes).toContain(event.outcome ?? event.kind);
  });
});

test("what the person said counts as delivered only with a decision that carried it", () => {
  everyStep((before, event, after) => {
    for (const [index, was] of before.entries()) {
      if (was.deliveredWith === after[index].deliveredWith) continue;
      expect([event.kind, was.deliveredWith]).toEqual(["deliver", undefined]);
      if (!isDecided(was.state) && was.comments.length === 0) continue;
      expect([...carriedBy(before, event.revision), before[event.revision - 1]]).toContain(was);
    }
  });
});
