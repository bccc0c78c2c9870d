/** The kinds of case that a scenario stands for: each of its features, and each tool that it writes with in its family. */
const kindsOf = ({ features, stages, family }) => [
  ...features,
  ...stages.map(({ kind, tool }) => `${family} ${kind} ${tool}`),
];

/**
 * A few of these generated scenarios, which between them have every kind of case that all of them have.
 * With SWEEP=all, it gives all of them.
 */
export function covering(scenarios) {
  if (process.env.SWEEP === 'all') return [...scenarios];
  const candidates = [...scenarios].map((scenario) => ({ scenario, kinds: kindsOf(scenario) }));
  const missing = new Set(candidates.flatMap(({ kinds }) => kinds));
  const gainOf = ({ kinds }) => kinds.filter((kind) => missing.has(kind)).length;
  const chosen = [];
  while (missing.size > 0) {
    const best = candidates.reduce((one, other) => (gainOf(other) > gainOf(one) ? other : one));
    for (const kind of best.kinds) missing.delete(kind);
    chosen.push(best.scenario);
  }
  return chosen;
}
