type Share = { at: number; units: bigint; givenBack: boolean };

/** What the writes in a limit's period have taken of it. Shares leave the period in the order in which they came. */
export class Tally {
  readonly #shares = new Map<string, Share>();
  #total = 0n;

  /** The total if this write started, counting only what came after the time `from`. A retry has its share already. */
  totalWith(id: string | undefined, units: bigint, from: number): bigint {
    let total = this.#total;
    let hasShare = this.#shares.has(id ?? '');
    for (const [each, share] of this.#shares) {
      if (share.at > from) break;
      if (!share.givenBack) total -= share.units;
      if (each === id) hasShare = false;
    }
    return hasShare ? total : total + units;
  }

  take(id: string, units: bigint, at: number, from: number): void {
    for (const [each, share] of this.#shares) {
      if (share.at > from) break;
      this.setGivenBack(each, true);
      this.#shares.delete(each);
    }
    if (this.#shares.has(id)) return;
    this.#shares.set(id, { at, units, givenBack: false });
    this.#total += units;
  }

  setGivenBack(id: string, givenBack: boolean): void {
    const share = this.#shares.get(id);
    if (!share || share.givenBack === givenBack) return;
    share.givenBack = givenBack;
    this.#total += givenBack ? -share.units : share.units;
  }

  copy(): Tally {
    const copy = new Tally();
    for (const [id, share] of this.#shares) copy.#shares.set(id, { ...share });
    copy.#total = this.#total;
    return copy;
  }
}
