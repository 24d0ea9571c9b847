import { expect, test } from "bun:test";
import { decodeFingerprint, encodeFingerprint, fingerprintOf } from "./fingerprint.ts";
import { followLines } from "./follow.ts";
import { locate } from "./locate.ts";
import { matchLines } from "./match.ts";

const MARKS = { "◀": "live", "≈": "edited", "∅": "removed" };
const MARK = / ?([◀≈∅])$/;

function parse(fixture) {
  const rows = fixture.replace(/^\n|\n *$/g, "").split("\n");
  const marked = rows.flatMap((row, index) => (MARK.test(row) ? [index + 1] : []));
  const state = MARKS[MARK.exec(rows[marked[0] - 1] ?? "")?.[1]];
  return { lines: rows.map((row) => row.replace(MARK, "")), state, line: marked[0], endLine: marked.at(-1) };
}

/** `◀` marks the commented lines. Afterwards `◀` is live, `≈` the replacement, and `∅` the place of removed code. */
function check(before, after) {
  const [was, { lines, ...expected }] = [parse(before), parse(after)];
  const stored = decodeFingerprint(encodeFingerprint(fingerprintOf(was.lines)));
  const quote = was.lines.slice(was.line - 1, was.endLine);
  const found = locate(matchLines(stored, fingerprintOf(lines)), was, { quote, lines });
  if (expected.state) expect(found).toEqual(expected);
  else expect(found.state).not.toBe("live");
}

const lines = (...rows) => rows.join("\n");
const [A, B, C, D] = [
  "const user = load(id);",
  "validate(user, rules);",
  "audit.record(user);",
  "return render(user);",
];
const finder = (name, mark = "") =>
  lines(
    `function ${name}(key) {`,
    "  if (!key) {",
    `    return null;${mark}`,
    "  }",
    `  return ${name}s.get(key);`,
    "}",
    "",
  );

test("a line follows an insertion above it", () => check(lines(A, `${B} ◀`, C), lines(D, A, `${B} ◀`, C)));
test("a line follows an insertion right above it", () => check(lines(A, `${B} ◀`, C), lines(A, D, `${B} ◀`, C)));
test("a line keeps its place after an insertion below it", () =>
  check(lines(A, `${B} ◀`, C), lines(A, `${B} ◀`, D, C)));
test("a line follows a deletion above it", () => check(lines(A, B, `${C} ◀`, D), lines(A, `${C} ◀`, D)));
test("the first line follows an insertion at the top", () => check(lines(`${A} ◀`, B), lines(D, `${A} ◀`, B)));
test("the last line stays when the file grows", () => check(lines(A, `${B} ◀`), lines(A, `${B} ◀`, D)));
test("a line stays when both its neighbours are reworded", () =>
  check(lines(A, `${B} ◀`, C), lines("const person = load(id);", `${B} ◀`, "audit.record(person);")));
test("a line follows being wrapped and indented", () =>
  check(lines(A, `${B} ◀`, C), lines(A, "if (strict) {", `\t${B} ◀`, "}", C)));
test("a line ignores trailing space and a carriage return", () =>
  check(lines(A, `${B} ◀`, C), lines(`${A}\r`, `${B}  \r ◀`, `${C}\r`)));
test("a line follows a swap with its neighbour", () => check(lines(A, `${B} ◀`, C, D), lines(A, C, `${B} ◀`, D)));
test("a blank line follows its neighbours", () => check(lines(A, "◀", B), lines(D, A, "◀", B)));

test("a reworded line is edited, on its replacement", () =>
  check(lines(A, `${B} ◀`, C), lines(A, "validate(user); ≈", C)));
test("space inside a line is an edit, as it may be in a string", () =>
  check(lines(A, 'print("a b"); ◀', C), lines(A, 'print("a  b"); ≈', C)));
test("a line that became three is shown beside all three", () =>
  check(lines(A, `${B} ◀`, C), lines(A, "validate( ≈", "  user, rules", "); ≈", C)));
test("in a longer rewrite the most alike line is the replacement", () =>
  check(lines(A, `${B} ◀`, C, D), lines(A, "lock();", "begin();", "validate(user, rules, true); ≈", "log();", D)));
test("a deleted line is removed, not edited", () => check(lines(A, `${B} ◀`, C), lines(A, `${C} ∅`)));
test("a deleted last line is placed on the new last one", () => check(lines(A, B, `${C} ◀`), lines(A, `${B} ∅`)));

test("a range that ends just before an edit keeps its place", () =>
  check(lines(`${A} ◀`, `${B} ◀`, C, D), lines(`${A} ◀`, `${B} ◀`, "other();", D)));
test("a range that starts just after an edit keeps its place", () =>
  check(lines(A, B, `${C} ◀`, `${D} ◀`), lines(A, "other();", `${C} ◀`, `${D} ◀`)));
test("a range with a line inserted in it is edited", () =>
  check(lines(A, `${B} ◀`, `${C} ◀`, D), lines(A, `${B} ≈`, "other();", `${C} ≈`, D)));
test("a range with only a blank line inserted in it stays live", () =>
  check(lines(A, `${B} ◀`, `${C} ◀`, D), lines(A, `${B} ◀`, "", `${C} ◀`, D)));
test("a range whose last line is reworded is edited, up to the new wording", () =>
  check(lines(A, `${B} ◀`, `${C} ◀`, D), lines(A, `${B} ≈`, "audit.record(id); ≈", D)));
test("a range that lost its first line is edited, on what is left", () =>
  check(lines(A, `${B} ◀`, `${C} ◀`, D), lines(A, `${C} ≈`, D)));
test("a deleted range is removed", () => check(lines(A, `${B} ◀`, `${C} ◀`, D), lines(A, `${D} ∅`)));

const [user, team, role] = ["user", "team", "role"].map((name) => finder(name));
const marked = finder("team", " ◀");

test("one of three twins follows an insertion", () => check(lines(user, marked, role), lines(A, user, marked, role)));
test("a twin whose function is deleted is stale", () => check(lines(user, marked, role), lines(user, role)));
test("a twin whose function was the first is stale", () => check(lines(marked, user, role), lines(user, role)));
test("a twin whose function was the last is stale", () => check(lines(user, role, marked), lines(user, role)));
test("a twin stays when the function above is deleted", () => check(lines(user, marked, role), lines(marked, role)));
test("a twin stays when the function below is deleted", () => check(lines(user, marked, role), lines(user, marked)));
test("a twin moves with its function", () => check(lines(marked, user, role), lines(user, role, marked)));
test("a twin added above does not attract it", () => check(lines(marked, role), lines(user, marked, role)));
test("a twin is stale when another function takes its function's place", () =>
  check(lines(user, marked, role), lines(user, finder("group"), role)));
test("a twin is stale when its function goes and another comes elsewhere", () =>
  check(lines(marked, A, B, C), lines(A, B, C, user)));
test("a reworded twin is edited where it is", () =>
  check(lines(user, marked, role), lines(user, marked.replace("null; ◀", "undefined; ≈"), role)));
test("a twin stays when its function is renamed", () =>
  check(lines(user, marked, role), lines(user, marked.replace("function team", "function findTeam"), role)));
test("a line is not on a copy that was made before it was reworded", () =>
  check(lines(A, `${B} ◀`, C, D), lines(A, "validate(user); ≈", C, D, "function other() {", `  ${B}`, "}")));
test("a closing brace goes with its own block", () =>
  check(lines(user, team.replace(/}\n$/, "} ◀\n"), role), lines(user, role)));

test("a cursor on a deleted line goes to the nearest place", () => {
  expect(followLines(lines(A, B, C), lines(D, A, C), [1, 2, 9])).toEqual([
    { line: 2, same: true },
    { line: 3, same: false },
    { line: 3, same: false },
  ]);
});
