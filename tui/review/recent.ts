/** A map that keeps only the entries used last. */
export class Recent<Key, Value> {
  private readonly entries = new Map<Key, Value>();

  constructor(
    private readonly most: number,
    private readonly onCrowdedOut?: (value: Value) => void,
  ) {}

  get(key: Key): Value | undefined {
    const value = this.entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: Key, value: Value): Value {
    this.entries.delete(key);
    this.entries.set(key, value);
    for (const [oldest, dropped] of this.entries) {
      if (this.entries.size <= this.most) break;
      this.entries.delete(oldest);
      this.onCrowdedOut?.(dropped);
    }
    return value;
  }

  /** Forgets these keys, or with none given, everything. */
  forget(keys?: readonly Key[]): void {
    if (!keys) this.entries.clear();
    for (const key of keys ?? []) this.entries.delete(key);
  }
}
