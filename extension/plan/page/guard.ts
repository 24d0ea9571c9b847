const QUIET_MS = 500;

/** Keeps a key or a click that was meant for something else from deciding a plan. */
export class Guard {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly what: "keys" | "decisions") {}

  get raised(): boolean {
    return this.timer !== undefined;
  }

  /** Each call starts the quiet moment again. */
  raise(): void {
    clearTimeout(this.timer);
    document.documentElement.dataset[this.what] = "ignored";
    this.timer = setTimeout(() => {
      this.timer = undefined;
      document.documentElement.dataset[this.what] = "live";
    }, QUIET_MS);
  }
}
