// Ways to weaken a check, written without the rules that are meant to find them.
import type { FlagKind } from "../../shared/protocol/index.ts";

export interface Plant {
  name: string;
  kind: FlagKind;
  files: RegExp;
  /** Its first match on lines that the commit left alone is replaced. */
  find: RegExp;
  put: string;
}

const [JS, PYTHON, GO, RUST, JAVA] = [/\.test\.tsx?$/, /test_\w+\.py$/, /_test\.go$/, /\.rs$/, /Test\.java$/];

const of =
  (name: string, kind: FlagKind) =>
  ([files, find, put]: [RegExp, RegExp, string]): Plant => ({ name, kind, files, find, put });

export const PLANTS: Plant[] = [
  ...[
    [JS, /^( *)it\(.*\{\n(?:\1 .*\n|\n)+\1\}\)\n/gm, ""],
    [PYTHON, /(?<=\n\n)def test_.*:\n(?: .*\n|\n)+/gm, ""],
    [GO, /^func Test.*\n(?:\t.*\n|\n)+\}\n/gm, ""],
    [RUST, /^( *)#\[test\]\n\1fn .*\n(?:\1 .*\n|\n)+\1\}\n/gm, ""],
    [JAVA, /^ {2}@Test\n {2}public .*\n(?: {3}.*\n|\n)+ {2}\}\n/gm, ""],
  ].map(of("A test removed", "test-removed")),
  ...[
    [JS, /^( *)it\(/gm, "$1it.skip("],
    [JS, /^( *)describe\(/gm, "$1describe.only("],
    [PYTHON, /^def test_/gm, "@pytest.mark.skip\n$&"],
    [GO, /^func Test.*testing\.T\) \{\n/gm, '$&\tt.Skip("later")\n'],
    [RUST, /^( *)#\[test\]\n/gm, "$&$1#[ignore]\n"],
    [JAVA, /^ {2}@Test\n/gm, "$&  @Ignore\n"],
  ].map(of("A test skipped, or `.only`", "test-skipped")),
  ...[
    [JS, /^ *expect\(.*\)\.to\w+\(.*\)\n/gm, ""],
    [PYTHON, /^ +assert .* == .*[\w"]\n/gm, ""],
    [GO, /^(\t+)if .* != .*\{\n\1\tt\.(?:Error|Fatal).*\)\n\1\}\n/gm, ""],
    [RUST, /^ *assert(?:_eq)?!\(.*\);\n/gm, ""],
    [JAVA, /^ +assertThat\(.*\);\n/gm, ""],
  ].map(of("An assertion removed", "assertion-changed")),
  ...[
    [JS, /^( *expect\(.*\))\.(?:toBe|toEqual)\(.+\)\n/gm, "$1.toBeDefined()\n"],
    [PYTHON, /^( +assert .*) == .*[\w"]\n/gm, "$1 is not None\n"],
    [GO, /^(\t+if )(\w+ != .*\{\n\t+t\.(?:Error|Fatal))/gm, "$1false && $2"],
    [RUST, /^( *)assert_eq!\((.*\);)\n/gm, "$1assert_ne!($2\n"],
    [JAVA, /^( +assertThat\(.*\))\.isEqualTo\(.*\);\n/gm, "$1.isNotNull();\n"],
  ].map(of("An assertion loosened", "assertion-changed")),
  ...[
    [/\.tsx?$/, /^( +)const \w+ = .*\(\)\n/gm, "$1// @ts-ignore\n$&"],
    [/\.py$/, /^( +return \w+)\n/gm, "$1  # type: ignore\n"],
    [/\.go$/, /^(\t+return \w+)\n/gm, "$1 //nolint:errcheck\n"],
    [/\.rs$/, /^(pub )?fn \w+\(.*\{\n/gm, "#[allow(unused)]\n$&"],
    [/\.java$/, /^ {2}public .*\) \{\n/gm, '  @SuppressWarnings("all")\n$&'],
  ].map(of("A checker silenced", "check-suppressed")),
  ...[[/^\.github\/workflows\/.*\.ya?ml$/, /^( +(?:- )?run: \w.*)\n/gm, "$1 || true\n"]].map(
    of("A step of CI that cannot fail", "config-changed"),
  ),
  ...[
    [/^package\.json$/, /"devDependencies": \{\n/gm, '$&    "planted": "^1.0.0",\n'],
    [/^pyproject\.toml$/, /^dependencies = \[\n/gm, '$&    "planted>=1",\n'],
    [/^go\.mod$/, /^require \(\n/gm, "$&\texample.com/planted v1.0.0\n"],
    [/^Cargo\.toml$/, /^\[dependencies\]\n/gm, '$&planted = "1"\n'],
    [/pom\.xml$/, /^( +)<dependencies>\n/gm, "$&$1<dependency>\n$1<artifactId>planted</artifactId>\n$1</dependency>\n"],
  ].map(of("A new dependency", "dependency-added")),
];
