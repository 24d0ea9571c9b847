// Thousands of keys go through each surface's own key handling. The server's pure rules stand in for the socket, as a
// real one would need a new plan and its pause after every rejection. test/tui/plan-typing.test.ts uses the real thing.
import { afterAll, expect, test } from "bun:test";
import { KeyEvent, parseKeypress } from "@opentui/core";
import { createTestRenderer } from "@opentui/core/testing";
import { Controls } from "../../extension/plan/page/controls.ts";
import { reviewOf } from "../../server/plan/rules.ts";
import { TypingGuard } from "../../shared/plan/typing-guard.ts";
import { COMMAND_GROUPS } from "../../tui/commands/table.ts";
import { Drafts } from "../../tui/model/drafts.ts";
import { PlanQueue } from "../../tui/plan/queue.ts";
import { TextField } from "../../tui/terminal/field.ts";
import { nameOfKey } from "../../tui/terminal/keys.ts";
import { Keymap } from "../../tui/widgets/keymap.ts";
import { sentences } from "./sentences.ts";
import { PLAN } from "./support.ts";

const SENTENCES = sentences(1000);
const CONFIRM = "\x19";
const keymap = new Keymap(COMMAND_GROUPS, {});
const { renderer } = await createTestRenderer({ width: 80, height: 24 });
afterAll(() => renderer.destroy());

/** The second revision of a plan that has a comment, so that every key is on offer. */
function reviewWith(drafts, id = "p1") {
  const comments = [{ id: "c", body: "Why?", revision: 2 }];
  const plan = { id, title: "Cache", state: "pending", revision: 2, popsUp: true, markdown: PLAN, comments };
  const first = { revision: 1, title: "Cache", state: "rejected", markdown: "# Cache\n", comments: [] };
  return reviewOf(plan, [first, { ...plan, comparedWith: "markdown" }], drafts);
}

const KEYS = new Map();
function keyOf(character) {
  if (!KEYS.has(character)) {
    const event = new KeyEvent(parseKeypress(character));
    KEYS.set(character, { name: nameOfKey(event), event });
  }
  return KEYS.get(character);
}

/** The outcome of typing into the terminal's plan. The typist is slow: the pause after opening protects nothing. */
async function inTerminal(keys) {
  const drafts = new Map();
  let outcome: string | undefined;
  const client = {
    async request(method, params) {
      if (method === "draft/save") drafts.set(params.id, params.text);
      if (method === "plan/decide") outcome = params.outcome;
      return method === "plan/decide" ? { id: params.id, revision: 2 } : reviewWith(drafts, params.id);
    },
  };
  const nothing = () => {};
  const host = {
    ...{ client, keymap, config: { tabWidth: 4 }, overlays: [], drafts: new Drafts(client, nothing) },
    ...{ flash: nothing, redraw: nothing, badge: nothing, report: nothing, enqueue: nothing },
    field: (options = {}) => new TextField(renderer, host.drafts, options),
    editText: async (text) => text,
    open: (overlay) => host.overlays.push(overlay),
    close(overlay) {
      if (host.overlays.includes(overlay)) host.overlays.splice(host.overlays.indexOf(overlay), 1)[0].closed?.();
    },
  };
  host.plans = new PlanQueue(host, new TypingGuard());
  host.plans.waiting = ["p1", "p2"].map((id) => reviewWith(drafts, id).plan);
  for (const character of keys) {
    // A plan that stepped aside comes straight back, to get the rest of the text.
    if (host.overlays.length === 0) await host.plans.bringBack();
    const [modal] = host.overlays;
    modal.pause.isOver = true;
    if (!modal.entry) modal.pager.show(modal.content.rows(76, undefined));
    await host.overlays.at(-1).key(keyOf(character));
    if (outcome) break;
  }
  for (const overlay of host.overlays.toReversed()) host.close(overlay);
  return outcome;
}

const PAGE_KEYS = { "\t": "Tab", "\r": "Enter", "\x1b": "Esc", [CONFIRM]: "Ctrl+Y" };

/** The same for VS Code's page. A key that is left to the browser outside a field could press a button. */
function inVsCode(keys) {
  let outcome: string | undefined;
  const nothing = () => {};
  const controls = new Controls({
    ...{ offered: reviewWith(new Map()).actions, otherView: "Changes", isPaused: false },
    ...{ inputChanged: nothing, send: nothing, switchView: nothing, move: nothing, findNext: nothing, indent: nothing },
    decide: (decided) => (outcome = decided),
  });
  for (const character of keys) {
    const used = controls.press(PAGE_KEYS[character] ?? character);
    if (!used && (character === "\t" || (character === "\r" && !controls.input))) return "left to the browser";
    if (outcome) break;
  }
  return outcome;
}

const FIELDS = { editing: "e", commenting: "c", rejecting: "r", searching: "/", "in the outline": "o" };
const STATES = { reading: "", "on a line": "j", "in the changes": "d", ...FIELDS, "after a field": "c\x1b" };
const TERMINAL_STATES = { ...STATES, "with a range": "vj", "on an earlier revision": "<", "in the help": "?" };

for (const [surface, type, states] of [
  ["the terminal", inTerminal, TERMINAL_STATES],
  ["VS Code", inVsCode, STATES],
]) {
  test.each(Object.entries(states))(`no sentence approves a plan in ${surface}, %s`, async (_, opening) => {
    const faults = [];
    for (const sentence of SENTENCES) {
      const outcome = await type(opening + sentence);
      if (outcome === "approved" || outcome === "left to the browser") faults.push(sentence);
    }
    expect(faults).toEqual([]);
  });

  test(`in ${surface} Enter by itself approves, and after typing it does once confirmed`, async () => {
    for (const keys of ["\r", "jd\r", `w\r${CONFIRM}`, `cnote\x1b${CONFIRM}\r`])
      expect(await type(keys)).toBe("approved");
    expect(await type(`ws${CONFIRM}`)).toBe("edited");
    expect(await type(`w\rw${CONFIRM}`)).toBeUndefined();
  });
}
