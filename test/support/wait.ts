const PATIENCE_MS = Number(process.env.LOOKOVER_TEST_PATIENCE_MS ?? 45_000);

/** Polls until `check` returns something truthy without throwing. `describe` says what was seen if it never does. */
export async function until<T>(
  check: () => T | Promise<T>,
  describe: () => string = () => check.toString(),
  patienceMs = PATIENCE_MS,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + patienceMs;
  for (let pause = 5; ; pause = Math.min(pause * 1.3, 100)) {
    let cause: unknown;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`never happened: ${describe()}`, { cause });
    await Bun.sleep(pause);
  }
}
