import { expect, test } from "bun:test";
import type { Repo } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { openViewer, type Viewer } from "../tui/viewer.ts";
import type { Agent } from "./agent.ts";
import { codex, codexDaemonScreen, codexScreen } from "./clis/codex.ts";
import { gemini, geminiScreen } from "./clis/gemini.ts";
import { opencode } from "./clis/opencode.ts";
import { pi, piScreen } from "./clis/pi.ts";
import type { AgentScreen } from "./interactive.ts";
import { REFUSAL } from "./model.ts";
import { type Person, PLAN } from "./person.ts";
import { writeReleasedHooks } from "./released.ts";
import { begin, expectWriting, submit } from "./scenarios.ts";

type Open = (repo: Repo) => Promise<AgentScreen>;

const WOKEN: [string, Agent, Open][] = [
  ["OpenCode 1", opencode(1), opencode(1).screen],
  ["OpenCode 2", opencode(2), opencode(2).screen],
  ["Codex", codex, codexDaemonScreen],
  ["Pi", pi, piScreen],
];

const isIdle = (person: Person, screen: AgentScreen, title: string, canWake = true) =>
  screen.run.stops(() => person.seesIdle(title, canWake));

async function idleAfter(prompt: string, person: Person, open: Open, canWake = true): Promise<AgentScreen> {
  const screen = await open(person.repo);
  await screen.enters(prompt);
  await screen.run.answer({ say: "Done." });
  await isIdle(person, screen, prompt, canWake);
  return screen;
}

/** Leaves the send dialog open. */
async function commentsIn(viewer: Viewer, person: Person, body: string): Promise<void> {
  viewer.type(`c${body}${KEYS.enter}`);
  await viewer.until(async () => (await person.client.request("thread/list", {})).length === 1);
  viewer.type("S");
  await viewer.shows("Send the review");
}

/** Returns the request that the sending caused. */
async function sendsTo(screen: AgentScreen, viewer: Viewer, what: string): Promise<string> {
  const start = performance.now();
  viewer.type(KEYS.enter);
  const request = await screen.run.request();
  console.log(`${what} asked its model ${Math.round(screen.run.askedAt - start)} ms after the review was sent`);
  return request;
}

test.each(WOKEN)(
  "%s: a review, and a decision, start a turn in the right one of two idle sessions",
  async (name, agent, open) => {
    const person = await begin(agent);
    const chosen = await idleAfter("write the parser", person, open);
    const other = await idleAfter("tidy the docs", person, open);
    await person.repo.stopServer();

    const viewer = await openViewer(person.repo);
    await commentsIn(viewer, person, "Name this better.");
    viewer.type("Nearly there.");
    await viewer.shows("Nearly there.");
    await viewer.shows(/● .*tidy the docs/);
    viewer.click("write the parser");
    await viewer.shows(/● .*write the parser/);
    const request = await sendsTo(chosen, viewer, name);
    expect(request).toContain("Name this better.");
    expect(request).toContain("Nearly there.");
    await chosen.run.answer({ say: "Renamed it." });
    await chosen.shows("Renamed it.");
    await isIdle(person, chosen, "write the parser");

    expect(other.run.isAsked).toBe(false);
    await other.enters("go on");
    expect(await other.run.request()).not.toContain("Nearly there.");

    // A plan's decision wakes its session too, also one that the person broke off.
    viewer.type("q");
    await viewer.until(async () => (await person.client.request("view/surfaces", {})).length === 0);
    await other.run.does(submit(PLAN));
    await other.interrupts();
    await person.decides("approved", { comments: ["Keep the old name."] });
    expect(await other.run.request()).toContain("Keep the old name.");
    await expectWriting(person, other.run);
    expect(chosen.run.isAsked).toBe(false);
  },
);

test.each(WOKEN.filter(([name]) => name !== "Codex"))(
  "%s: a review whose request fails is not delivered, wakes nobody again, and goes with the next prompt",
  async (name, agent, open) => {
    const person = await begin(agent);
    const screen = await idleAfter("write the parser", person, open);
    const viewer = await openViewer(person.repo);
    await commentsIn(viewer, person, "Name this better.");
    viewer.type("Nearly there.");
    await sendsTo(screen, viewer, name);
    await screen.run.answer(REFUSAL);
    await isIdle(person, screen, "write the parser");
    await viewer.shows("has not had the review. Type anything in its chat.");
    expect(await person.client.request("thread/list", {})).toMatchObject([{ delivered: false }]);
    await screen.enters("go on");
    expect(await screen.run.request()).toContain("Nearly there.");
    await viewer.shows("has the review.");
  },
);

test("Codex without its daemon, set up by release 0.1, is woken through its queue", async () => {
  const person = await begin(codex);
  await writeReleasedHooks(person.repo, "codex");
  const screen = await idleAfter("write the parser", person, codexScreen);
  const viewer = await openViewer(person.repo);
  await commentsIn(viewer, person, "Name this better.");
  expect(await sendsTo(screen, viewer, "Codex without its daemon")).toContain("Name this better.");
});

test("Gemini CLI cannot be woken: the review says what to do, and goes with the next prompt", async () => {
  const person = await begin(gemini);
  const screen = await idleAfter("write the parser", person, geminiScreen, false);
  const viewer = await openViewer(person.repo);
  await commentsIn(viewer, person, "Name this better.");
  viewer.type(KEYS.enter);
  await viewer.shows("Gemini CLI has not had the review. Type anything in its chat.");
  await screen.enters("go on");
  expect(await screen.run.request()).toContain("Name this better.");
  await viewer.shows("Gemini CLI has the review.");
});
