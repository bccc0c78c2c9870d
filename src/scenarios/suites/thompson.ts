/** Only the newest episodes count, so that a weakness that was fixed is forgotten. */
const REMEMBERED = 400;
const SWEEPS = 3;

/** How often an arm may trip the agent, with the prior chance of each. Most arms are no weakness at all. */
const WEAKNESS = [
  [0, 0.97],
  [0.15, 0.01],
  [0.5, 0.01],
  [0.9, 0.01],
] as const;
/** How often it fails whatever the scenario. */
const BACKGROUND = [
  [0.002, 0.4],
  [0.03, 0.2],
  [0.1, 0.1],
  [0.3, 0.1],
  [0.6, 0.1],
  [0.9, 0.1],
] as const;

/** `survives` is the chance of a pass that the rates drawn so far give this failed episode. */
type Evidence = { passes: number; failures: { survives: number }[]; rate: number };
const none = (): Evidence => ({ passes: 0, failures: [], rate: 0 });

/**
 * Thompson sampling over arms such as families and features. An episode has several arms and fails if any one trips
 * it, so the arms' rates are drawn together, by Gibbs sampling. With a Beta for each, innocent arms would share the blame.
 */
export class Thompson {
  readonly #episodes: { arms: readonly string[]; failed: boolean }[] = [];

  observe(arms: readonly string[], failed: boolean): void {
    this.#episodes.push({ arms, failed });
    if (this.#episodes.length > REMEMBERED) this.#episodes.shift();
  }

  /** The arm with the highest rate in one draw. Among equals, those with little evidence come first. */
  weakest(arms: Iterable<string>, random: () => number): string | undefined {
    const byArm = new Map([...arms].map((arm) => [arm, none()]));
    const background = { ...none(), rate: BACKGROUND[0][0] as number };
    for (const episode of this.#episodes) {
      const failure = { survives: 1 - background.rate };
      const add = (evidence?: Evidence) => {
        if (episode.failed) evidence?.failures.push(failure);
        else if (evidence) evidence.passes++;
      };
      add(background);
      for (const arm of episode.arms) add(byArm.get(arm));
    }
    const order = [...byArm]
      .map(([arm, evidence]) => ({ arm, evidence, place: random() }))
      .sort((a, b) => a.place - b.place);
    // The background comes last, or it would take the blame before any arm could.
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const { evidence } of order) redraw(evidence, WEAKNESS, random);
      redraw(background, BACKGROUND, random);
    }
    const scored = order.map(({ arm, evidence: { rate, passes } }) => ({
      arm,
      score: rate + random() / (100 + 10 * passes),
    }));
    return scored.sort((a, b) => b.score - a.score)[0]?.arm;
  }
}

/** Draws one rate from its posterior, given all the others. */
function redraw(evidence: Evidence, levels: readonly (readonly [number, number])[], random: () => number): void {
  const { passes, failures } = evidence;
  for (const failure of failures) failure.survives /= 1 - evidence.rate;
  let best = -Infinity;
  for (const [rate, prior] of levels) {
    let log = Math.log(prior) + passes * Math.log(1 - rate);
    for (const { survives } of failures) log += Math.log(1 - survives * (1 - rate));
    // The largest log-weight plus Gumbel noise is a draw in proportion to the weights.
    log -= Math.log(-Math.log(random()));
    if (log > best) [best, evidence.rate] = [log, rate];
  }
  for (const failure of failures) failure.survives *= 1 - evidence.rate;
}
