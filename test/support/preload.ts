import { afterAll, afterEach } from "bun:test";
import { cleanUp, cleanUpRun } from "./cleanup.ts";

afterEach(cleanUp, 60_000);
afterAll(cleanUpRun, 60_000);
