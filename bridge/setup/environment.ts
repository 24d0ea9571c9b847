import { stateHome } from "../../shared/places.ts";

/** Agents strip the environment and editors may never have had it, so a moved home is written into their settings. */
export function ownEnvironment(): { LOOKOVER_HOME: string } | undefined {
  return process.env.LOOKOVER_HOME ? { LOOKOVER_HOME: stateHome() } : undefined;
}
