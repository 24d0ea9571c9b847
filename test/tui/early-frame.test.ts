import { expect, test } from "bun:test";
import { answeringTerminal } from "../support/emulator.ts";
import { HOLD_SCREEN, RELEASE_SCREEN, WIDE } from "../support/screen.ts";
import { changedRepo, openViewer } from "./viewer.ts";

const LEAVE = "\x1b[?1049l";

/** Every cell as it looks. A blank has no text colour. */
async function cellsAfter(output: string) {
  const terminal = answeringTerminal(WIDE, "dark", () => {});
  await new Promise((done) => terminal.write(output, done));
  return Array.from({ length: WIDE.rows * WIDE.cols }, (_, at) => {
    const cell = terminal.buffer.active.getLine(Math.floor(at / WIDE.cols)).getCell(at % WIDE.cols);
    const text = cell.getChars().trim();
    return [text, cell.getBgColor(), ...(text ? [cell.getFgColor(), !!cell.isBold(), !!cell.isItalic()] : [])].join();
  });
}

test.each(["dark", "light"])(
  "in a %s terminal OpenTUI takes the first frame over, and no cell changes",
  async (background) => {
    const repo = changedRepo();
    await repo.agent().request("thread/add", { place: { path: "a.txt", line: 1 }, body: "**Bold**, *slanted* 日本語" });
    // A busy machine may miss the moment for the early frame, and counts may arrive between the two frames.
    let [early, taken] = [[], undefined];
    for (let tries = 0; tries < 20 && !Bun.deepEquals(early, taken); tries++) {
      const screen = await openViewer(repo, { background });
      await screen.until(() => screen.output.includes("\x1b]0;Lookover"));
      screen.process.kill("SIGKILL");
      const { output } = screen;
      const handOver = output.indexOf(HOLD_SCREEN + LEAVE);
      if (handOver < 0) continue;
      early = await cellsAfter(output.slice(0, handOver));
      taken = await cellsAfter(output.slice(0, output.indexOf(RELEASE_SCREEN, handOver)));
    }
    expect(early.some((cell) => cell.startsWith("語"))).toBe(true);
    expect(taken).toEqual(early);
  },
);

test("a terminal without true colour gets no early frame", async () => {
  const screen = await openViewer(changedRepo(), { env: { COLORTERM: undefined } });
  await screen.until(() => screen.output.includes("\x1b]0;Lookover"));
  expect(screen.output).not.toContain(LEAVE);
});
