// Changes to what CI, a linter or a test runner is told to do.
import { type Candidate, candidate } from "./candidate.ts";
import { type Excerpt, type Line, unformatted, unmatched } from "./excerpt.ts";

const CI =
  /^\.(github\/(workflows|actions)|circleci|buildkite|ci|woodpecker|forgejo\/workflows)\/(?!.*\.md$)|(^|\/)(\.(gitlab-ci|travis|drone|cirrus)\.yml|Jenkinsfile|(azure|bitbucket)-pipelines\.yml|\.?appveyor\.yml)$/;
const CHECKERS =
  /(^|\/)(\.?(es|ox|style|py)lint(rc|ignore|\.config)[\w.]*|biome\.jsonc?|[jt]sconfig[\w.-]*\.json|\.golangci\.\w+|\.?(ruff|clippy|staticcheck|deny)\.(toml|conf)|\.flake8|\.?(mypy|pytest|tox)\.ini|pyrightconfig\.json|\.pre-commit-config\.yaml|(jest|vitest|playwright)\.config\.\w+|\.(mocharc|nycrc|coveragerc)[\w.]*|\.?codecov\.ya?ml|(checkstyle|spotbugs|pmd)[\w-]*\.xml|\.rubocop\.yml)$/;
/** Files that hold much else, so that only some of their sections count. */
const MIXED = /(^|\/)(pyproject\.toml|setup\.cfg|Cargo\.toml|package\.json)$/;
const CHECKER_SECTION =
  /^(tool[.:])?(ruff|mypy|pyright|pylint|pytest|coverage|flake8|tox|ty)\b|^(workspace\.)?lints\b|^(eslintConfig|jest)$/;
const CHECKING_SCRIPT = /^\s*"(pre)?(test|lint|check|typecheck|ci)\b[^"]*"\s*:/;

const LETS_FAILURE_PASS = /\|\|\s*(true|:|exit 0)(\W|$)|\b(continue-on-error|allow_failure|continueOnError):\s*true/;

export const holdsSettings = (path: string): boolean => CI.test(path) || CHECKERS.test(path) || MIXED.test(path);

/** Each line with the TOML or INI section, or the top-level JSON key, that it is under. Nothing where that is not shown. */
export function inSections(path: string, lines: Line[]): { line: Line; section?: string }[] {
  const isJson = path.endsWith(".json");
  let [section, depth]: [string | undefined, number] = [undefined, 0];
  return lines.map((line) => {
    const heading = (isJson ? /^\s*"([^"]+)"\s*:\s*[{[]/ : /^\s*\[+([\w"][^\]]*)\]+\s*(#.*)?$/).exec(line.text);
    const indent = line.text.search(/\S/);
    if (isJson && section !== undefined && indent >= 0 && indent <= depth) section = "";
    if (heading && !(isJson && section)) [section, depth] = [heading[1], indent];
    return { line, section: section ?? (lines[0]?.number === 1 ? "" : undefined) };
  });
}

function settingsIn(path: string, lines: Line[]): Line[] {
  const counted = inSections(path, lines).filter(
    ({ line, section = "" }) =>
      !MIXED.test(path) || CHECKER_SECTION.test(section) || (section === "scripts" && CHECKING_SCRIPT.test(line.text)),
  );
  return counted.map(({ line }) => line).filter(({ changed, text }) => changed && !/^\s*(#|\/\/|$)/.test(text));
}

/** One for each group of changes, at its first, and one for each new line that lets a failure pass. */
export function settingChanges(path: string, excerpt: Excerpt): Candidate[] {
  if (!holdsSettings(path)) return [];
  const [before, after] = [settingsIn(path, excerpt.old), settingsIn(path, excerpt.new)];
  const keyOf = ({ change, text }: Line): string =>
    `${change} ${/\.ya?ml$/.test(path) ? text.trimEnd().replaceAll("'", '"') : unformatted(text)}`;
  const added = unmatched(after, before, keyOf);
  const changed = [...added, ...unmatched(before, after, keyOf)];
  const excuses = added.filter(({ text }) => LETS_FAILURE_PASS.test(text));
  const label = CI.test(path) ? "CI changed" : "Settings of a check changed";
  const groups = [...Map.groupBy(changed, ({ group }) => group).values()].flatMap((lines) => {
    const first = lines.find(({ text }) => /\w/.test(text));
    return first && !excuses.includes(first) ? candidate("config-changed", label, first, lines) : [];
  });
  return [...groups, ...excuses.map((line) => candidate("config-changed", `${label}: a failure passes`, line))];
}
