import { expect, test } from "bun:test";
import fc from "fast-check";
import { fingerprintOf } from "./fingerprint.ts";
import { locate } from "./locate.ts";
import { matchLines } from "./match.ts";

const TWINS = ["return null;", "count++;", "await flush(queue);", "logger.debug(state, options);", "break;"];

/** A program of functions full of twins. Each line is an object, so that its identity is known after any edit. */
class Program {
  names = 0;
  indent = "  ";
  functions;

  constructor(pick) {
    this.pick = pick;
    this.functions = Array.from({ length: 2 + pick(6) }, () => this.newFunction());
  }

  unique = () => ({ text: `const value${++this.names} = compute(input${this.names});`, depth: 1 });
  header = () => ({ text: `function handler${++this.names}(input) {`, depth: 0 });

  /** No function ever has a twin twice: nothing in the text could say which of the two was deleted. */
  statement(owner) {
    const text = TWINS[this.pick(2 * TWINS.length)];
    if (!text || owner.had.has(text)) return this.unique();
    owner.had.add(text);
    return { text, depth: 1 };
  }

  newFunction() {
    const made = {
      head: this.header(),
      had: new Set(),
      tail: [
        { text: "}", depth: 0 },
        { text: "", depth: 0 },
      ],
    };
    made.body = [this.unique()];
    for (let more = 1 + this.pick(6); more > 0; more--)
      made.body.splice(this.pick(made.body.length + 1), 0, this.statement(made));
    return made;
  }

  edit() {
    const { pick, functions } = this;
    const index = pick(functions.length);
    const one = functions[index];
    const anywhere = (list, item) => list.splice(pick(list.length + 1), 0, item);
    const edits = [
      () => anywhere(one.body, this.statement(one)),
      () => one.body.splice(pick(one.body.length), 1),
      () => one.body.splice(pick(one.body.length), 1, this.unique()),
      () => anywhere(functions, this.newFunction()),
      () => functions.length > 1 && functions.splice(index, 1),
      () => functions.splice(index, 1, this.newFunction()),
      () => anywhere(functions, functions.splice(index, 1)[0]),
      () => {
        this.indent = ["\t", "    "][pick(2)];
      },
    ];
    edits[pick(edits.length)]();
  }

  snapshot() {
    const lines = this.functions.flatMap(({ head, body, tail }) => [head, ...body, ...tail]);
    return { lines, texts: lines.map((line) => this.indent.repeat(line.depth) + line.text) };
  }
}

function edited(seed) {
  let drawn = 0;
  const next = () => Bun.hash.xxHash32(`${seed} ${drawn++}`);
  const program = new Program((bound) => next() % Math.max(1, bound));
  const before = program.snapshot();
  for (let edits = 1 + program.pick(5); edits > 0; edits--) program.edit();
  const after = program.snapshot();
  return { before, after, match: matchLines(fingerprintOf(before.texts), fingerprintOf(after.texts)) };
}

/**
 * No text can tell a move from a line that was deleted here and typed again there. That is so where the line is alone of
 * its kind and went to a function that both versions have, or where it is so together with both its neighbours.
 */
function wasRetyped(before, after, from, to) {
  const windows = (text, reach) =>
    text.lines.map((_, index) =>
      text.lines
        .slice(Math.max(0, index - reach), index + reach + 1)
        .map((line) => line.text)
        .join("\n"),
    );
  const isAlone = (reach) => {
    const [old, now] = [windows(before, reach), windows(after, reach)];
    return old[from] === now[to] && [...old, ...now].filter((window) => window === old[from]).length === 2;
  };
  const head = after.lines.slice(0, to).findLast((line) => line.depth === 0);
  const deleted = !after.lines.includes(before.lines[from]);
  return deleted && before.lines[from].depth > 0 && (isAlone(1) || (isAlone(0) && before.lines.includes(head)));
}

const RUNS = 2000;

test("after random edits a comment is on its own line or stale, and seldom stale without cause", () => {
  const wrong = [];
  let [survivors, missed] = [0, 0];
  for (let seed = 1; seed <= RUNS; seed++) {
    const { before, after, match } = edited(seed);
    before.lines.forEach((identity, index) => {
      if (identity.text === "") return;
      const found = locate(match, { line: index + 1, endLine: index + 1 });
      const truth = after.lines.indexOf(identity) + 1;
      if (found.state === "live" && found.line !== truth && !wasRetyped(before, after, index, found.line - 1))
        wrong.push({ seed, line: index + 1, truth, found: found.line });
      if (truth > 0) survivors++;
      if (truth > 0 && found.state !== "live") missed++;
    });
  }
  expect(wrong).toEqual([]);
  expect(missed / survivors).toBeLessThan(0.005);
});

test("any range is placed inside the new text, and a live one reads as it did", () => {
  const text = fc.array(fc.constantFrom("", "}", "  }", "a {", "  return null;", "  other(line);", "b {"), {
    maxLength: 30,
  });
  const solid = (lines) => lines.map((line) => line.trim()).filter(Boolean);
  const property = fc.property(text, text, fc.nat(), fc.nat(), (before, after, start, length) => {
    fc.pre(before.length > 0);
    const line = 1 + (start % before.length);
    const endLine = line + (length % (before.length - line + 1));
    const quote = before.slice(line - 1, endLine);
    const match = matchLines(fingerprintOf(before), fingerprintOf(after));
    const found = locate(match, { line, endLine }, { quote, lines: after });
    expect(found.line).toBeGreaterThanOrEqual(1);
    expect(found.endLine).toBeGreaterThanOrEqual(found.line);
    expect(found.endLine).toBeLessThanOrEqual(Math.max(1, after.length));
    if (found.state === "live") expect(solid(after.slice(found.line - 1, found.endLine))).toEqual(solid(quote));
  });
  fc.assert(property, { seed: 1, numRuns: RUNS });
});
