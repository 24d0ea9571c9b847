import { join } from "node:path";
import { Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

const CODE = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
`;
export const PLAN = "# Round the total\n\n1. Count in cents\n2. Round once\n";

/** A repository whose PATH holds the editor that run.sh installed, and no language server. */
export function repoWith(variable: "LOOKOVER_NEOVIM" | "LOOKOVER_HELIX"): Repo {
  const prefix = process.env[variable];
  if (!prefix) throw new Error(`${variable} is not set; run this suite with \`npm run test:editors\``);
  const repo = new Repo({ "cart.js": CODE });
  repo.env.PATH = `${join(prefix, "bin")}:/usr/bin:/bin`;
  return repo;
}

export async function setUp(repo: Repo, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await repo.run(["setup", ...args]);
  if (code !== 0) throw new Error(`lookover setup ${args.join(" ")} exited with ${code}: ${stderr}`);
  return stdout;
}

/** The editor is not told of LOOKOVER_HOME: it has to come from what `setup` wrote. */
export function startEditor(repo: Repo, command: string[], background?: "dark" | "light"): Screen {
  return new Screen(repo, [], {
    command,
    background,
    size: { cols: 140, rows: 36 },
    env: { LOOKOVER_HOME: undefined },
  });
}
