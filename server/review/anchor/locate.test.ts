import { expect, test } from "bun:test";
import { decodeFingerprint, encodeFingerprint, fingerprintLike, fingerprintOf, literalHash } from "./fingerprint.ts";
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
  const { reformatted: _, ...found } = locate(matchLines(stored, fingerprintOf(lines)), was, { quote, lines });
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
  check(lines(A, `${B} ◀`, C), lines(A, "validate( ≈", "  user, rules, true", "); ≈", C)));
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

const method = (name, mark = "") =>
  lines(
    `  async ${name}(id) {`,
    "    try {",
    `      return await this.api.${name}(id);`,
    "    } catch (error) {",
    `      this.logger.error(error);${mark}`,
    "      throw new ServiceError(error);",
    "    }",
    "  }",
  );
const entry = (name, mark = "") =>
  lines(`  ${name}:`, `    restart: always${mark}`, "    networks:", "      - backend");
const testOf = (title, mark = "") => lines(`test("${title}", () => {`, `  ${A}`, `  ${B}${mark}`, `  ${C}`, "});", "");

test("a line goes with its method when two with the same error handling change places", () =>
  check(
    lines("class A {", method("load", " ◀"), method("save"), "}"),
    lines("class A {", method("save"), method("load", " ◀"), "}"),
  ));
test("a line goes with its entry when two like YAML entries change places", () =>
  check(
    lines("services:", entry("web", " ◀"), entry("db"), entry("mail")),
    lines("services:", entry("db"), entry("web", " ◀"), entry("mail")),
  ));
test("a line stays in its test when that is copied above it under a new name", () =>
  check(lines(D, testOf("one", " ◀")), lines(D, testOf("two"), testOf("one", " ◀"))));
test("a line stays in its test when that is copied below it under a new name", () =>
  check(lines(testOf("one", " ◀"), D), lines(testOf("one", " ◀"), testOf("two"), D)));
test("a line that was deleted from its test is not in a copy of that test", () =>
  check(lines(D, testOf("one", " ◀")), lines(D, testOf("two"), testOf("one").replace(`  ${B}\n`, ""))));

test("a twin stays when a renaming changes all the lines around it", () => {
  const renamed = (text) => text.replace(/\bkey\b/g, "identifier");
  check(lines(user, marked, role), renamed(lines(user, marked, role)));
});
test("a line stays live when quotes and semicolons change", () =>
  check(lines("open('a')", "log('it\\'s') ◀", "close()"), lines('open("a");', 'log("it\'s"); ◀', "close();")));
test("a wrapped line is live on all its parts", () =>
  check(lines(A, `${B} ◀`, C), lines(A, "validate( ◀", "  user,", "  rules,", "); ◀", C)));
test("a part of a line that was joined is live on that line", () =>
  check(lines(A, "validate(", "  user,", "  rules, ◀", ");", C), lines(A, `${B} ◀`, C)));
test.each([
  ["total = (a + b) * c;", "total = a + b * c;"],
  ["return file.close;", "return file.close();"],
  ["print('total');", "print(total);"],
  ["split('a,b');", "split('a;b');"],
  ["call(first(a), b);", "call(first(a, b));"],
])("from %s to %s is an edit, not a matter of style", (was, now) =>
  check(lines(A, `${was} ◀`, C), lines(A, `${now} ≈`, C)),
);

test("a fingerprint of storage format 1 still finds its lines", () => {
  const hashes = Float64Array.from([A, B, C], literalHash);
  const stored = decodeFingerprint(Buffer.concat([new Uint8Array(hashes.buffer), Uint8Array.of(15, 17, 15, 0, 0, 0)]));
  const match = matchLines(stored, fingerprintLike(stored, [D, A, B, C]));
  expect(locate(match, { line: 2, endLine: 2 })).toEqual({ state: "live", line: 3, endLine: 3 });
});

test("in a huge file, twins near an edit and far from it keep to their functions", () => {
  const many = Array.from({ length: 2000 }, (_, index) => finder(`thing${index}`));
  for (const index of [3, 1000, 1001, 1500]) {
    const before = many.with(index, finder(`thing${index}`, " ◀"));
    check(lines(...before), lines(A, ...before.toSpliced(1000, 2, before[1001], before[1000]).toSpliced(1200, 1)));
  }
});

test("a cursor on a deleted line goes to the nearest place", () => {
  expect(followLines(lines(A, B, C), lines(D, A, C), [1, 2, 9])).toEqual([
    { line: 2, same: true },
    { line: 3, same: false },
    { line: 3, same: false },
  ]);
});

test("a comma is a formatter's where the file was restyled, and an edit where a list grew", () => {
  const rest = Array.from({ length: 30 }, (_, at) => `const value${at} = compute(${at})`);
  const list = (...names) => ["const names = [", ...names, "]"];
  const before = lines(...list("  first,", "  second ◀"), ...rest);
  check(before, lines(...list("  first,", "  second, ≈", "  third"), ...rest));
  check(before, lines(...list("  first,", "  second, ◀"), ...rest));
  check(before, lines(...list("  first,", "  second, ◀", "  third,"), ...rest.map((line) => `${line};`)));
});
