import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { LOCKED } from "./lock-file.ts";

export const PLATFORMS = {
  "linux-x64": { bun: "@oven/bun-linux-x64", library: "libopentui.so" },
  "linux-arm64": { bun: "@oven/bun-linux-aarch64", library: "libopentui.so" },
  "darwin-arm64": { bun: "@oven/bun-darwin-aarch64", library: "libopentui.dylib" },
};
export type Platform = keyof typeof PLATFORMS;

const Packed = z.tuple([z.object({ filename: z.string(), integrity: z.string() })]);

/** Unpacks a package of any platform under `folder`, exactly as the lock file pins it. Returns its folder. */
export async function fetchPackage(name: string, folder: string): Promise<string> {
  const pinned = LOCKED[`node_modules/${name}`];
  if (!pinned) throw new Error(`package-lock.json does not pin ${name}`);
  const answer = await Bun.$`npm pack --json --prefer-offline ${`${name}@${pinned.version}`}`.cwd(folder).json();
  const [{ filename, integrity }] = Packed.parse(answer);
  if (integrity !== pinned.integrity) throw new Error(`${name} is not the package that package-lock.json pins`);
  const unpacked = join(folder, name);
  mkdirSync(unpacked, { recursive: true });
  await Bun.$`tar -xzf ${filename} -C ${unpacked} --strip-components=1`.cwd(folder);
  return unpacked;
}
