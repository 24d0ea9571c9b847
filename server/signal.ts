import { logFault } from "./log.ts";

/** One kind of event inside the server. A listener that fails does not disturb the sender or the other listeners. */
export class Signal<T = void> {
  private readonly listeners = new Set<(value: T) => unknown>();

  /** Returns the way to stop listening. */
  listen(listener: (value: T) => unknown): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of [...this.listeners]) Promise.try(listener, value).catch(logFault);
  }
}
