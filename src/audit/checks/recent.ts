const REMEMBERED = 2000;

/** What is finished is remembered for a long while, and not for ever, so that any log fits in memory. */
export class Recent<V> {
  #young = new Map<string, V>();
  #old?: Map<string, V>;

  get(key: string): V | undefined {
    return this.#young.get(key) ?? this.#old?.get(key);
  }

  set(key: string, value: V): void {
    if (this.#young.set(key, value).size < REMEMBERED) return;
    this.#old = this.#young;
    this.#young = new Map();
  }
}
