type Tally = { failed: number; passed: number };

/** Earlier runs weigh at most this many episodes an arm, so that a weakness that was mended is soon let go. */
const MAX_EARLIER = 20;

/** Thompson sampling over arms such as families and features. One episode is evidence about each arm that it has. */
export class Thompson {
  readonly #tallies = new Map<string, Tally>();

  observe(arms: readonly string[], failed: boolean): void {
    for (const arm of arms) {
      const tally = this.#tallies.get(arm) ?? { failed: 0, passed: 0 };
      tally[failed ? 'failed' : 'passed']++;
      this.#tallies.set(arm, tally);
    }
  }

  /** Counts all that was observed until now as earlier evidence. */
  age(): void {
    for (const tally of this.#tallies.values()) {
      const weight = Math.min(1, MAX_EARLIER / (tally.failed + tally.passed));
      tally.failed *= weight;
      tally.passed *= weight;
    }
  }

  /** Draws a failure rate for each arm from its Beta posterior, and gives the arm with the highest. */
  weakest(arms: Iterable<string>, random: () => number): string | undefined {
    let best: { arm: string; rate: number } | undefined;
    for (const arm of arms) {
      const { failed = 0, passed = 0 } = this.#tallies.get(arm) ?? {};
      // The prior expects one failure in five: with dozens of arms, a flat one would try the unknown ones for ever.
      const failures = gamma(1 + failed, random);
      const rate = failures / (failures + gamma(4 + passed, random));
      if (!best || rate > best.rate) best = { arm, rate };
    }
    return best?.arm;
  }
}

/** Marsaglia and Tsang's method, for a shape of 1 or more. */
function gamma(shape: number, random: () => number): number {
  const d = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const v = (1 + normal / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(1 - random()) < normal ** 2 / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}
