// Packages that a manifest did not name before. Another version of one that it did is no flag.
import { type Candidate, candidate } from "./candidate.ts";
import type { Excerpt, Line } from "./excerpt.ts";
import { inSections } from "./settings.ts";

interface Entry {
  text: string;
  /** Nothing in a patch that does not reach up to the heading. */
  section?: string;
  /** The line that opened the list or element around it. */
  opener: string;
}

const firstGroup = (pattern: RegExp, text: string): string[] => pattern.exec(text)?.slice(1, 2) ?? [];

function inPackageJson({ text, section }: Entry): string[] {
  const isListed =
    section === undefined ? /:\s*"[\^~]\d/.test(text) : /^(dev|peer|optional)?dependencies$/i.test(section);
  return isListed ? [...text.matchAll(/"([^"]+)"\s*:\s*"/g)].map(([, name = ""]) => name) : [];
}

function inToml({ text, section = "", opener }: Entry): string[] {
  const table = firstGroup(/dependencies\.([\w-]+)$/, section);
  if (table.length > 0) return text.includes(`[${section}]`) ? table : [];
  const holdsLists = /optional-dependencies$|^dependency-groups$/.test(section);
  if (!holdsLists && /dependencies$/.test(section)) {
    return opener ? [] : firstGroup(/^\s*"?([\w-]+)"?(?:\.\w+)?\s*=/, text);
  }
  if (!holdsLists && !/^\s*((dev-)?dependencies|requires)\s*=/.test(opener || text)) return [];
  return [...text.matchAll(/(?:^|[[,])\s*["']([A-Za-z][\w.-]*)/g)].map(([, name = ""]) => name);
}

const MANIFESTS: [files: RegExp, names: (entry: Entry) => string[]][] = [
  [/(^|\/)package\.json$/, inPackageJson],
  [/(^|\/)(Cargo|pyproject)\.toml$/, inToml],
  [/(^|\/)requirements([\w.-]*|\/[\w.-]+)\.(txt|in)$/, ({ text }) => firstGroup(/^([A-Za-z][\w.-]*)/, text)],
  [/(^|\/)go\.mod$/, ({ text }) => firstGroup(/^\s*(?:require\s+)?(\S+\.\S+)\s+v\S+\s*(?:$|\/\/(?! indirect))/, text)],
  [
    /(^|\/)pom\.xml$/,
    ({ text, opener }) => (opener.includes("<dependency>") ? firstGroup(/<artifactId>([^<]+)/, text) : []),
  ],
  [
    /(^|\/)build\.gradle(\.kts)?$/,
    ({ text }) =>
      firstGroup(/^\s*\w*(?:mplementation|api|Only|ompile)\s*\(?\s*["']?([\w.-]+:[\w.-]+|libs\.[\w.]+)/, text),
  ],
  [/(^|\/)Gemfile$/, ({ text }) => firstGroup(/^\s*gem\s+["']([^"']+)/, text)],
];

export const isManifest = (path: string): boolean => MANIFESTS.some(([files]) => files.test(path));

function dependenciesIn(path: string, lines: Line[]): { name: string; line: Line }[] {
  const namesIn = MANIFESTS.find(([files]) => files.test(path))?.[1];
  let opener = "";
  return inSections(path, lines).flatMap(({ line, section }) => {
    const text = line.code.replace(/(^|\s)#.*/, "");
    const names = namesIn?.({ text, section, opener }) ?? [];
    if (/=.*\[\s*$|<dependency>/.test(text)) opener = text;
    else if (/^\s*\]|\]\s*$|<\/dependency>|<exclusions>/.test(text)) opener = "";
    return names.map((name) => ({ name: name.toLowerCase().replaceAll("_", "-"), line }));
  });
}

export function addedDependencies(path: string, excerpts: Excerpt[]): Candidate[] {
  if (!isManifest(path)) return [];
  const known = new Set(excerpts.flatMap(({ old }) => dependenciesIn(path, old)).map(({ name }) => name));
  const fresh = excerpts
    .flatMap((excerpt) => dependenciesIn(path, excerpt.new))
    .filter(({ name, line }) => line.changed && !known.has(name));
  return [...new Set(fresh.map(({ line }) => line))].map((line) =>
    candidate("dependency-added", "New dependency", line),
  );
}
