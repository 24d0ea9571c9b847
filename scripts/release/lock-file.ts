import { z } from "zod";
import lockFile from "../../package-lock.json";

const Locked = z.object({
  version: z.string(),
  integrity: z.string().optional(),
  license: z.string().optional(),
  dependencies: z.record(z.string(), z.string()).default({}),
});

/** Every package that the lock file pins, by its folder. Lookover itself is at "". */
export const LOCKED = z.record(z.string(), Locked).parse(lockFile.packages);

/** The folders of these packages and of all that they depend on. `from` is the folder of the one that needs them. */
export function withDependencies(names: string[], from = "", found = new Set<string>()): Set<string> {
  for (const name of names) {
    const above = from.split(/\/?node_modules\//).slice(1);
    const candidates = [...above, name].map((_, count) => [...above.slice(0, count), name]);
    const folder = candidates
      .map((chain) => `node_modules/${chain.join("/node_modules/")}`)
      .findLast((each) => LOCKED[each]);
    if (!folder || found.has(folder)) continue;
    withDependencies(Object.keys(LOCKED[folder]?.dependencies ?? {}), folder, found.add(folder));
  }
  return found;
}
