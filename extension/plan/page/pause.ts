const PAUSE_MS = 500;

/** A moment in which a key or a click may have been meant for whatever was there before. */
export class Pause {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly what: "keys" | "decisions") {}

  get isOn(): boolean {
    return this.timer !== undefined;
  }

  start(): void {
    clearTimeout(this.timer);
    document.documentElement.dataset[this.what] = "ignored";
    this.timer = setTimeout(() => {
      this.timer = undefined;
      document.documentElement.dataset[this.what] = "live";
    }, PAUSE_MS);
  }
}
