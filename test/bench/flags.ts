// Flags on real commits: each is printed with its diff, to be labelled, and planted weakenings are counted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { changesBetween } from "../../server/git/changes.ts";
import { Git } from "../../server/git/git.ts";
import { readBlob } from "../../server/git/objects.ts";
import { wholeTree } from "../../server/git/revisions.ts";
import { type ExaminedFile, examineBlocks } from "../../server/reading/examined-file.ts";
import { flagsOf, needsWholeFile } from "../../server/reading/flags/flags.ts";
import { findMoves } from "../../server/reading/moves/moves.ts";
import { blocksOf, parseHunks } from "../../server/sources/common/blocks.ts";
import { type Row, rowOf } from "../../server/sources/common/rows.ts";
import { hunksOfMany } from "../../server/sources/git/many-files.ts";
import { LINE_SIGNS } from "../../shared/labels.ts";
import type { Block, Flag } from "../../shared/protocol/index.ts";
import { tempDir } from "../support/repo.ts";
import { printTable } from "./figures.ts";
import { PLANTS, type Plant } from "./plants.ts";

const COMMITS_EACH = 12;
const SOURCE = /\.([jt]sx?|py|go|rs|java)$/;

type Read = ExaminedFile & { blocks: Block[] };

/** The latest that are no merge, change 2 to 40 files, and have source code among them. A clone may lack the files of some. */
async function chosenCommits(git: Git, skip: number): Promise<string[]> {
  const log = await git.text(["log", "--no-merges", "--no-renames", "-600", "--format=%x00%H", "--name-only"]);
  const commits = log.split("\0").map((entry) => entry.split("\n").filter(Boolean));
  return commits
    .filter(([, ...paths]) => paths.length >= 2 && paths.length <= 40 && paths.some((path) => SOURCE.test(path)))
    .map(([id]) => id)
    .filter((id) => Bun.spawnSync(["git", "show", "--stat", id], { cwd: git.root }).success)
    .slice(skip, skip + COMMITS_EACH);
}

/** Each row gets a folder of its own for git, so that one file can be there many times. */
async function examine(git: Git, rows: Row[]): Promise<Read[]> {
  const apart = rows.map((row, n) => ({ ...row, path: `${n}/${row.path}` }));
  const batches = [true, false].map((whole) =>
    hunksOfMany(
      git,
      apart.filter((_, n) => needsWholeFile(rows[n].path) === whole),
      whole,
    ),
  );
  const read = new Map((await Promise.all(batches)).flatMap((batch) => [...batch]));
  return rows.map((row, n) => {
    const blocks = blocksOf(parseHunks(read.get(apart[n]) ?? ""));
    return { ...examineBlocks(row, blocks), blocks };
  });
}

const flagsAmong = (files: Read[]): Flag[] => flagsOf(files, findMoves(files));

function printFlag({ label, path, side, line }: Flag, files: Read[]): void {
  const lines = files.find((file) => file.path === path).blocks.flatMap((block) => block.lines);
  const at = lines.findIndex((each) => each[`${side}Line`] === line);
  const shown = lines.map(
    (each, n) => `${n === at ? ">" : " "}${LINE_SIGNS[each.kind]}${each.text.trim().slice(0, 110)}`,
  );
  console.log(`${label}: ${path}:${line} (${side})\n${shown.slice(Math.max(0, at - 2), at + 3).join("\n")}`);
}

function printMiss(name: string, { path, blocks }: Read): void {
  const changed = blocks.flatMap((block) => block.lines).filter(({ kind }) => kind !== "context");
  console.log(`MISSED in ${path}: ${name}`);
  for (const { kind, oldLine, text } of changed) console.log(`${oldLine ?? ""} ${LINE_SIGNS[kind]}${text}`);
}

/** One weakening of each kind, in a file that the commit changed if one will do. Only old code can be weakened. */
async function plantedRows(git: Git, commit: string, rows: Row[], files: Read[]): Promise<[Plant, Row][]> {
  const tree = await wholeTree(git, commit);
  const [folder, texts] = [tempDir(), new Map<string, string>()];
  const others = [...tree.keys()].sort((a, b) => Bun.hash.crc32(commit + a) - Bun.hash.crc32(commit + b));
  const planted: [Plant, Row][] = [];
  for (const plant of PLANTS) {
    const paths = new Set([...rows.filter((row) => row.old && row.new).map(({ path }) => path), ...others]);
    for (const path of [...paths].filter((each) => plant.files.test(each)).slice(0, 6)) {
      const text = texts.get(path) ?? String(await readBlob(git, tree.get(path).oid).catch(() => ""));
      texts.set(path, text);
      const added = new Set(files.find((file) => file.path === path)?.new.numbers);
      const match = [...text.matchAll(plant.find)].find(({ 0: found, index }) => {
        const first = text.slice(0, index).split("\n").length;
        return found.split("\n").every((_, n) => !added.has(first + n));
      });
      if (!match) continue;
      const sticky = Object.assign(new RegExp(plant.find, "my"), { lastIndex: match.index });
      const bytes = Buffer.from(text.replace(sticky, plant.put));
      writeFileSync(join(folder, String(planted.length)), bytes);
      const row = rows.find((each) => each.path === path) ?? { path, old: tree.get(path) };
      planted.push([plant, rowOf({ ...row, new: { mode: "100644", oid: git.objectId("blob", bytes) } })]);
      break;
    }
  }
  const names = planted.map((_, n) => join(folder, String(n)));
  await git.text(["hash-object", "-w", "--no-filters", ...names], {
    env: { GIT_OBJECT_DIRECTORY: git.privateObjects, GIT_ALTERNATE_OBJECT_DIRECTORIES: "" },
  });
  return planted;
}

export async function scoreFlags(repositories: string[], skip: number): Promise<void> {
  const outcomes: { name: string; found: boolean }[] = [];
  let [commits, flagged] = [0, 0];
  for (const repository of repositories) {
    const git = new Git(repository, tempDir());
    await git.locate();
    for (const commit of await chosenCommits(git, skip)) {
      const rows = (await changesBetween(git, `${commit}^`, commit)).map(rowOf);
      const files = await examine(git, rows);
      const flags = flagsAmong(files);
      console.log(`\n## ${commit.slice(0, 10)}`);
      for (const flag of flags) printFlag(flag, files);
      [commits, flagged] = [commits + 1, flagged + flags.length];
      const planted = await plantedRows(git, commit, rows, files);
      const weakened = await examine(
        git,
        planted.map(([, row]) => row),
      );
      for (const [n, [{ name, kind }, { path }]] of planted.entries()) {
        const after = flagsAmong([...files.filter((file) => file.path !== path), weakened[n]]);
        // By their text, since a plant moves lines, and can change how git pairs those of the commit.
        // A test that gives way to a lookalike is flagged for its assertions.
        const kinds = kind === "test-removed" ? [kind, "assertion-changed"] : [kind];
        const like = (all: Flag[], { text }: Flag): number =>
          all.filter((flag) => kinds.includes(flag.kind) && flag.path === path && flag.text === text).length;
        const found = after.some((flag) => like(after, flag) > like(flags, flag));
        outcomes.push({ name, found });
        if (!found) printMiss(name, weakened[n]);
      }
    }
  }
  const rows = [...Map.groupBy(outcomes, ({ name }) => name)].map(([name, all]) =>
    [name, all.length, all.filter(({ found }) => found).length].map(String),
  );
  printTable(`Planted weakenings (${commits} commits, which raised ${flagged} flags)`, ["", "Planted", "Found"], rows);
}
