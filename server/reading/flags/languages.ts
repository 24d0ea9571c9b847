// How each language writes a test, skips one, asserts, and silences a checker.

export interface Language {
  files: RegExp;
  /** Matches a comment, in its first group, or a string. */
  commentsAndStrings: RegExp;
  /** Tests may stand in any file, beside the code that they test. */
  inlineTests?: true;
  /** Matches the code of a line that declares a test. Its first group, if any, is the name. */
  test: RegExp;
  /** What must stand on or above that line, for it to be a test. */
  testMark?: RegExp;
  skip: RegExp;
  only?: RegExp;
  assertion: RegExp;
  /** A statement that fails the test, which makes the `if` above it an assertion. */
  failure?: RegExp;
  /** A suppression that is code. Those that are comments are the same in all languages. */
  suppression?: RegExp;
}

const either = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(either(...patterns));
const syntax = (comments: RegExp, ...strings: RegExp[]): RegExp =>
  new RegExp(`(${comments.source})|${either(...strings)}`, "g");

const SLASH_COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//;
const DOUBLE_QUOTED = /"(?:\\.|[^"\\\n])*"/;
const SINGLE_QUOTED = /'(?:\\.|[^'\\\n])*'/;
const TRIPLE_QUOTED = /"""[\s\S]*?"""/;
const REGEX_LITERAL = /(?<=[(,=:] ?)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//;

const LANGUAGES: Language[] = [
  {
    files: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
    commentsAndStrings: syntax(SLASH_COMMENTS, DOUBLE_QUOTED, SINGLE_QUOTED, /`(?:\\[\s\S]|[^`\\])*`/, REGEX_LITERAL),
    test: /^\s*(?:(?:await\s+)?t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.(?!describe|step|use|before|after|extend|set|slow|info)\w+)*\s*\(/,
    skip: anyOf(
      /\b(?:it|test|describe|context|suite|specify|this|t)(?:\.\w+)?\.(?:skip|skipIf|runIf|todo|fixme|failing|fails)\b/,
      /(?<![\w.])x(?:it|test|describe|context)\s*\(/,
      /(?<=\b(?:it|test|describe)\s*\(.*\{\s*)(?:skip|todo):\s*(?!false)\S/,
    ),
    only: anyOf(/\b(?:it|test|describe|context|suite|specify)(?:\.\w+)?\.only\b/, /^\s*f(?:it|describe)\s*\(/),
    assertion: anyOf(
      /(?<![\w.])(?:expect|assert)\w*(?:\.\w+)*\s*(?:<.*>)?\(/,
      /\.should\b|\.expect\(/,
      /\bt\.(?:assert\.\w+|is|not|ok|notOk|true|false|truthy|falsy|same|match|rejects|throws\w*|\w*[eE]qual|strictSame)\(/,
    ),
  },
  {
    files: /\.pyi?$/,
    commentsAndStrings: syntax(/#.*/, TRIPLE_QUOTED, /'''[\s\S]*?'''/, DOUBLE_QUOTED, SINGLE_QUOTED),
    test: /^\s*(?:async\s+)?def\s+(test\w*)/,
    skip: anyOf(
      /\b(?:mark|pytest)\.(?:skip|skipif|xfail|importorskip)\b/,
      /@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b|\.skipTest\(|\braise\s+(?:unittest\.)?SkipTest\b/,
    ),
    assertion: /^\s*assert\b|\b_?assert\w+\(|\bpytest\.(?:raises|warns|fail)\(|\bself\.fail\(/,
  },
  {
    files: /\.go$/,
    commentsAndStrings: syntax(SLASH_COMMENTS, DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`]*`/),
    test: /^func\s+(?:\([^)]*\)\s*)?((?:Test(?!Main\()|Fuzz|Example)\w*)\(|^\s*(?:t|s|suite)\.Run\(\s*"/,
    skip: /\b(?:t|b|tb|T\(\))\.Skip(?:f|Now)?\(/,
    assertion: /\b(?:assert|require)\.\w+\(|^\s*(?:assert|check|expect|require|verify)\w*\(t,|\bExpect\(/,
    failure: /^\s*(?:t|b|tb)\.(?:Error|Fatal|Fail)\w*\(/,
  },
  {
    files: /\.rs$/,
    commentsAndStrings: syntax(SLASH_COMMENTS, /\br#+"[\s\S]*?"#+|\br"[^"]*"/, /"(?:\\[\s\S]|[^"\\])*"/, /'\\?.'/),
    inlineTests: true,
    test: /^\s*(?:#\[.*\]\s*)?(?:pub\s+)?(?:async\s+)?fn\s+(\$?\w+)/,
    testMark: /#\[(?:\w+::)*(?:test|rstest|test_case)\b/,
    skip: /#\[(?:ignore\b|cfg_attr\(.*\bignore\b)/,
    assertion: /\b(?:debug_|prop_)?assert\w*!|\.assert\(\)|#\[should_panic\b/,
    suppression: /#!?\[(?:cfg_attr\(.*)?(?:allow|expect)\([^)]*/,
  },
  {
    files: /\.(java|kts?)$/,
    commentsAndStrings: syntax(SLASH_COMMENTS, TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED),
    test: /\b(?:void|fun)\s+(\w+|`[^`]+`)\s*\(/,
    testMark: /@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|\bpublic void test/,
    skip: /@(?:\w+\.)*(?:Disabled\w*|Ignore)\b|\bassume(?:True|False|That|NotNull)\(|(?<=@Test\(.*)enabled\s*=\s*false/,
    assertion: /(?<!void )\b(?:assert\w*|verify|fail)\s*(?:<.*>)?\(|^\s*assert\s/,
    suppression: /@(?:\w+\.)*(?:SuppressWarnings|SuppressFBWarnings|SuppressLint|Suppress)\b[^)]*/,
  },
];

export const languageOf = (path: string): Language | undefined => LANGUAGES.find(({ files }) => files.test(path));

/** At a comment's start, or after a second comment sign in it. A sentence that only mentions one does not match. */
export const SUPPRESSING_COMMENT = new RegExp(
  `(?<=(?://|/\\*|#)[ \\t*]*)(?:${either(
    /(?:es|ox|style|ts)lint[-:]disable(?:-next-line|-line)?(?:[ ,]+[\w@][\w@/-]*)*/,
    /(?:biome|deno-lint)-ignore[\w-]*(?: [\w/-]+)?|@ts-(?:ignore|expect-error|nocheck)|\$FlowFixMe/,
    /(?:istanbul|c8|v8) ignore (?!stop|end)|pragma: no ?cover/,
    /(?:(?:ruff|flake8): ?)?(?:noqa|NOQA)\b(?::[A-Z\d, ]*[A-Z\d])?|(?:type|pyright|ty|pyrefly): ?ignore(?:\[[^\]]*\])?/,
    /pylint: ?(?:disable[\w=, -]*\w|skip-file)|mypy: ?(?:ignore-errors|disable-error-code)|pyre-(?:ignore|fixme)/,
    /nolint\b(?::[\w,]+)?|lint:(?:file-)?ignore|nosec\b|nosemgrep|NOSONAR|NOPMD|CHECKSTYLE[:.]OFF|noinspection \w+/,
  )})`,
  "g",
);

const TEST_FILES = anyOf(
  /(^|\/)([\w.-]*[-_])?(tests?|specs?|e2e|__tests__|testing|[a-z]+Test)\//,
  /[._-](test|spec|suite|cy)s?(-d)?\.\w+$|(^|\/)(test_[^/]*|conftest|tests?)\.\w+$|(Tests?|IT|TestCase)\.(java|kt)$/,
);

export const isTestFile = (path: string): boolean => TEST_FILES.test(path);
