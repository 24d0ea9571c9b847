/** A cache that forgets what was used longest ago, once its values weigh more than `most`. The newest always stays. */
export class Recent<Value> {
  private readonly entries = new Map<string, { value: Value; weight: number }>();
  private weight = 0;

  constructor(
    private readonly most: number,
    private readonly onCrowdedOut?: (value: Value) => void,
  ) {}

  get(key: string): Value | undefined {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  set(key: string, value: Value, weight = 1): Value {
    this.delete(key);
    this.entries.set(key, { value, weight });
    this.weight += weight;
    for (const [oldest, dropped] of this.entries) {
      if (this.weight <= this.most || oldest === key) break;
      this.delete(oldest);
      this.onCrowdedOut?.(dropped.value);
    }
    return value;
  }

  delete(key: string): void {
    this.weight -= this.entries.get(key)?.weight ?? 0;
    this.entries.delete(key);
  }

  values(): Value[] {
    return [...this.entries.values()].map(({ value }) => value);
  }

  /** Forgets these keys, or with none given, everything. */
  clear(keys: readonly string[] = [...this.entries.keys()]): void {
    for (const key of keys) this.delete(key);
  }
}
