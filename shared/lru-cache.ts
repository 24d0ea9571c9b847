/** Evicts the least recently used values once their total weight exceeds `capacity`. The newest always stays. */
export class LruCache<Value> {
  private readonly entries = new Map<string, { value: Value; weight: number }>();
  private weight = 0;

  constructor(
    private readonly capacity: number,
    private readonly onEvicted?: (value: Value) => void,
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
      if (this.weight <= this.capacity || oldest === key) break;
      this.delete(oldest);
      this.onEvicted?.(dropped.value);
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
