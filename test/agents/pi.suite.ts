import { describe, expect, test } from "bun:test";
import { pi, piScreen } from "./clis/pi.ts";
import { begin, count, OPENED, sharedScenarios } from "./scenarios.ts";

describe("Pi", () => {
  sharedScenarios(pi);

  test("each command opens the review with no request", async () => {
    const person = await begin(pi);
    await person.opensReview();
    const screen = await piScreen(person.repo);
    await screen.picks("/changes");
    await screen.run.stops(() => screen.has(OPENED));
    expect(count(screen.text(), OPENED)).toBe(1);
  });
});
