import type { WorktreeSource } from "../../sources/common/source.ts";

const USUAL_NAMES =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved|packages\.lock\.json)$|\.(lock|lockb|lockfile|min\.js|min\.css|js\.map|css\.map|pb\.go|pb\.cc|pb\.h|g\.dart)$|_pb2\.pyi?$|\.generated\.\w+$/;
const MOST_PATHS = 100_000;

/** Which files are generated: by the `linguist-generated` attribute once it is known, or else by name. */
export class GeneratedFiles {
  /** Grows when an attribute overrules a name. */
  revision = 0;
  private readonly known = new Map<string, boolean>();

  constructor(private readonly source: WorktreeSource) {}

  has(path: string): boolean {
    return this.known.get(path) ?? USUAL_NAMES.test(path);
  }

  forget(): void {
    this.known.clear();
    this.revision++;
  }

  async learn(paths: Iterable<string>): Promise<void> {
    if (this.known.size > MOST_PATHS) this.forget();
    const asked = [...paths].filter((path) => !this.known.has(path));
    if (asked.length === 0) return;
    const marked = await this.source.markedGenerated(asked);
    for (const [at, path] of asked.entries()) {
      const byName = USUAL_NAMES.test(path);
      const generated = marked[at] ?? byName;
      this.known.set(path, generated);
      if (generated !== byName) this.revision++;
    }
  }
}
