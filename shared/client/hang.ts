// A request may rightly take long, so a hung server is told from a busy one by whether it still answers pings.
import { Failure } from "../errors.ts";
import type { Places } from "../places.ts";
import type { Channel } from "./link.ts";
import { NOT_ANSWERING, refuseSuspended } from "./server-process.ts";

const CHECK_EVERY_MS = 1500;
/** Checks are counted, not seconds, so that a laptop's sleep is no silence. */
const MOST_SILENT_CHECKS = 14;

/** The answer, or a failure once the server is seen to hang. */
export function unlessHung<T>(places: Places, link: Channel, answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    let silentChecks = 0;
    const heard = (): void => {
      silentChecks = 0;
    };
    const fail = (error: unknown): void => {
      clearInterval(timer);
      reject(error);
    };
    const timer = setInterval(() => {
      if (silentChecks++ === 0) link.request("server/status", {}).then(heard, heard);
      else if (silentChecks > MOST_SILENT_CHECKS) fail(new Failure("unavailable", NOT_ANSWERING));
      else refuseSuspended(places).catch(fail);
    }, CHECK_EVERY_MS);
    answer.then(resolve, reject).finally(() => clearInterval(timer));
  });
}
