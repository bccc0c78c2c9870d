import { expect, test } from 'vitest';
import { digest } from '../../events/chain.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { levels } from '../../src/assistant/ladder/levels.ts';
import { SUITE_VERSION } from '../../src/assistant/version.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

/** Add an entry for each new version, and never change one. */
const DIGESTS = {
  1: { canonical: '9d75f3921ec86fa0', adversarial: 'cc5c62bdd3a2e185', deep: '445064ee511e40b5' },
  2: { canonical: 'dfa61374415d5fb6', adversarial: '3ff03b52f3644ba2', deep: '1299ace6c3cb33b3' },
  3: {
    canonical: '68c12ca22bd9b87e',
    adversarial: '93248e3ef5f66d57',
    deep: '521c5c52f3bf9758',
    ladder: '664620fd23a625fe',
  },
};

/** A model never sees a brief and no grader reads one, so briefs may change within a version. */
const withoutBriefs = (key, value) => (key === 'brief' ? undefined : value);
const digestOf = (scenarios) => digest(JSON.stringify([...scenarios], withoutBriefs)).slice(0, 16);

test('SUITE_VERSION is raised when a built-in scenario changes', () => {
  expect({
    canonical: digestOf(canonical),
    adversarial: digestOf(batchOf(adversarial, 1, 1500)),
    deep: digestOf(batchOf(deep, 1, 440)),
    ladder: digestOf(levels.flatMap(({ families, count }) => [...batchOf(families, 1, count)])),
  }).toEqual(DIGESTS[SUITE_VERSION]);
});
