import { expect, test } from 'vitest';
import { digest } from '../../events/chain.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { SUITE_VERSION } from '../../src/assistant/version.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

/** Add an entry for each new version, and never change one. */
const DIGESTS = {
  1: { canonical: '2d4a4cb1a3ee6302', adversarial: '8b88ca7582898dad', deep: '7c2bc0a3afaae2c6' },
};

const digestOf = (scenarios) => digest(JSON.stringify([...scenarios])).slice(0, 16);

test('SUITE_VERSION is raised when a built-in scenario changes', () => {
  expect({
    canonical: digestOf(canonical),
    adversarial: digestOf(batchOf(adversarial, 1, 1500)),
    deep: digestOf(batchOf(deep, 1, 440)),
  }).toEqual(DIGESTS[SUITE_VERSION]);
}, 30_000);
