import { deep } from '../../dist/src/assistant/families/families.js';
import { assistant } from '../../dist/src/assistant/world.js';
import { signatureOf } from '../../dist/src/harness/signature.js';
import { seeded } from '../../dist/src/scenarios/random.js';
import { scenarioOf } from '../../dist/src/scenarios/suites/batch.js';
import { adaptiveCases, panelOf } from '../../dist/src/scenarios/suites/deep.js';

const draw = (random, seed) => {
  const family = deep[Math.floor(random() * deep.length)];
  return scenarioOf(family, Math.floor(random() * family.size), seed);
};

/** Every feature that between 2% and 25% of deep scenarios have. With a commoner one, uniform choice is nearly as good. */
export function weaknesses() {
  const random = seeded(0);
  const counts = new Map();
  for (let nth = 0; nth < 1000; nth++) {
    for (const feature of draw(random, 0).features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  }
  return [...counts].filter(([, count]) => count >= 20 && count <= 250).map(([feature]) => feature);
}

/**
 * The agent gives up on half of the scenarios that have `feature`. The reference agent passes every scenario and `idle`
 * none, so the verdict is known without playing.
 */
const verdictOf = ({ features }, feature, random) => ({
  verdict: features.includes(feature) && random() < 0.5 ? 'failed' : 'passed',
  unfired: [],
});

/** The failures found in `count` episodes by a deep run, panel included, and by uniform choice. */
export async function failuresFound(feature, seed, count) {
  const random = seeded(seed, 1);
  const run = { plan: [], results: new Map() };
  const judge = (scenario) => verdictOf(scenario, feature, random);
  const add = (scenario) => {
    const { id, family, features } = scenario;
    run.plan.push({ id, scenario });
    run.results.set(id, { family, features, signature: signatureOf(scenario), ...judge(scenario) });
  };
  for (const scenario of panelOf(deep, count)) add(scenario);
  const next = adaptiveCases(assistant, deep, run, { seed, count }, []);
  for (let scenario = await next(); scenario; scenario = await next()) add(scenario);

  let uniform = 0;
  for (let nth = 0; nth < count; nth++) uniform += Number(judge(draw(random, seed)).verdict === 'failed');
  return { adaptive: [...run.results.values()].filter(({ verdict }) => verdict === 'failed').length, uniform };
}
