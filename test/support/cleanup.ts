type Cleanup = () => unknown;
const ofTest: Cleanup[] = [];
const ofRun: Cleanup[] = [];

/** Runs after the current test, last registered first. */
export function afterTest(cleanup: Cleanup): void {
  ofTest.push(cleanup);
}

/** Runs after the last test, for what tests share. */
export function afterRun(cleanup: Cleanup): void {
  ofRun.push(cleanup);
}

async function runAll(pending: Cleanup[]): Promise<void> {
  const failures = [];
  for (const cleanup of pending.splice(0).reverse()) await Promise.try(cleanup).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

export const cleanUp = (): Promise<void> => runAll(ofTest);
export const cleanUpRun = (): Promise<void> => runAll(ofRun);
