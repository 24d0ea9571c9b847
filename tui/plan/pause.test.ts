import { afterEach, expect, jest, test } from "bun:test";
import { TypingGuard } from "../../shared/plan/typing-guard.ts";
import { Pause } from "./pause.ts";

afterEach(() => jest.useRealTimers());

test("Enter that is tapped on in the inbox never outlasts the pause of the plan that it opened", () => {
  jest.useFakeTimers();
  const guard = new TypingGuard();
  guard.noteOpeningFromList();
  const pause = new Pause(false, { enqueue: (work) => work(), plans: { guard } });
  pause.drawn();
  for (let tap = 0; tap < 5; tap++) {
    jest.advanceTimersByTime(900);
    expect(pause.isOver).toBe(false);
    pause.ignored();
  }
  jest.advanceTimersByTime(1300);
  expect([pause.isOver, pause.asked]).toEqual([true, true]);
});
