/** `npm run stress` is the full run; `npm run stress -- --short` is the one in CI. */
export const scaled = (full: number, short: number): number => (process.env.LOOKOVER_STRESS === "short" ? short : full);

export const SEED = Number(process.env.LOOKOVER_SEED ?? 1);

/** Whole numbers below a bound, the same for the same seed and stream. */
export function seededDice(stream: number): (below: number) => number {
  let throws = 0;
  return (below) => Number(BigInt(Bun.hash(`${SEED}/${stream}/${throws++}`)) % BigInt(below));
}
