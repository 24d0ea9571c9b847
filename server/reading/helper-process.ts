import { ownProgram } from "../../shared/install.ts";
import { RELEASE } from "../../shared/wire.ts";
import { attempt } from "../log.ts";
import type { ExaminedFile, FileHunks } from "./examined-file.ts";

const TIME_LIMIT_MS = 20_000;

/** Examines files outside the server: no request waits for that work, and all of its memory goes when it ends. */
export class HelperProcess implements Disposable {
  private child: Bun.Subprocess | undefined;
  private answer: (files?: ExaminedFile[]) => void = () => {};

  constructor(command = [ownProgram(), "server", "examine", RELEASE]) {
    attempt(() => {
      this.child = Bun.spawn(command, {
        stdio: ["ignore", "ignore", "ignore"],
        ipc: (files: ExaminedFile[]) => this.answer(files),
        onDisconnect: () => this[Symbol.dispose](),
      });
    });
  }

  /** One call at a time. Nothing once the helper has failed, for whatever reason: the server can do the work itself. */
  examine(files: FileHunks[]): Promise<ExaminedFile[] | undefined> {
    const deadline = setTimeout(() => this[Symbol.dispose](), TIME_LIMIT_MS);
    return new Promise<ExaminedFile[] | undefined>((resolve) => {
      this.answer = resolve;
      if (!this.child || !attempt(() => this.child?.send(files))) this[Symbol.dispose]();
    }).finally(() => clearTimeout(deadline));
  }

  [Symbol.dispose](): void {
    this.child?.kill("SIGKILL");
    this.child = undefined;
    this.answer();
  }
}
