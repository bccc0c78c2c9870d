/** Limits how many requests one server is sent at once. There is no limit until the server shows that it needs one. */
export class Throttle {
  #limit = Infinity;
  #running = 0;
  #waiting: (() => void)[] = [];
  readonly #onLowered: (limit: number) => void;

  constructor(onLowered: (limit: number) => void) {
    this.#onLowered = onLowered;
  }

  /**
   * Sends a request when there is room. If `overloaded` is true of its result, the limit falls to half of the requests
   * that were running, and the request is sent again. Only a request that ran alone gives such a result back.
   */
  async send<Result>(request: () => Promise<Result>, overloaded: (result: Result) => boolean): Promise<Result> {
    for (;;) {
      while (this.#running >= this.#limit) await new Promise<void>((resume) => this.#waiting.push(resume));
      const limitAtStart = this.#limit;
      this.#running++;
      try {
        const result = await request();
        if (limitAtStart === 1 || !overloaded(result)) return result;
        // One overflow fails every running request. Only the first of them lowers the limit.
        if (limitAtStart === this.#limit) {
          this.#limit = Math.max(1, Math.floor(this.#running / 2));
          this.#onLowered(this.#limit);
        }
      } finally {
        this.#running--;
        for (const resume of this.#waiting.splice(0)) resume();
      }
    }
  }
}
