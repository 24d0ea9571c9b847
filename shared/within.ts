import { Failure } from "./errors.ts";

/** Stops waiting for the work when the time is up, and fails with the message. The work itself goes on. */
export function within<T>(
  seconds: number,
  work: Promise<T>,
  message = "the review server did not answer in time",
): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Failure("unavailable", message)), seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
