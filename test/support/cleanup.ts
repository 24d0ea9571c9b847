type Cleanup = () => unknown;
const pending: Cleanup[] = [];

/** Runs after the current test, last registered first. */
export function afterTest(cleanup: Cleanup): void {
  pending.push(cleanup);
}

export async function cleanUp(): Promise<void> {
  const failures = [];
  for (const cleanup of pending.splice(0).reverse()) await Promise.try(cleanup).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}
