/** Items sorted by a time, so that the earliest and the latest are found without a search. */
export class TimeOrder<T extends { seq: number }> {
  /** Latest first. */
  readonly #items: T[] = [];
  readonly #timeOf: (item: T) => number;

  /** An item's time and `seq` must not change while it is here. */
  constructor(timeOf: (item: T) => number) {
    this.#timeOf = timeOf;
  }

  get earliest(): T | undefined {
    return this.#items.at(-1);
  }

  get latest(): T | undefined {
    return this.#items[0];
  }

  add(item: T): void {
    this.#items.splice(this.#place(item), 0, item);
  }

  remove(item: T): void {
    this.#items.splice(this.#items.indexOf(item, this.#place(item)), 1);
  }

  #place(item: T): number {
    let [from, to] = [0, this.#items.length];
    while (from < to) {
      const middle = (from + to) >>> 1;
      const other = this.#items[middle] ?? item;
      if ((this.#timeOf(other) - this.#timeOf(item) || other.seq - item.seq) > 0) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}
