const GENERATION_SIZE = 2000;

/** A map that keeps at least its newest 2,000 entries and forgets older ones, so that any log fits in memory. */
export class Recent<Value> {
  #newer = new Map<string, Value>();
  #older?: Map<string, Value>;

  get(key: string): Value | undefined {
    return this.#newer.get(key) ?? this.#older?.get(key);
  }

  set(key: string, value: Value): void {
    this.#newer.set(key, value);
    if (this.#newer.size < GENERATION_SIZE) return;
    this.#older = this.#newer;
    this.#newer = new Map();
  }
}
