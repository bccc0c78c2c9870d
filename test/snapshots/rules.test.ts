import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digest } from '../../events/chain.ts';
import { MACHINES } from '../../snapshots/conversation.ts';
import { rulesOf } from '../../src/guard/checkpoint-rules.ts';

const SOURCES = [
  ...['approval', 'connector', 'deadline', 'freshness', 'place', 'step', 'write'].map((name) => `machines/${name}.ts`),
  ...['checkpoint', 'conversation', 'live-index'].map((name) => `snapshots/${name}.ts`),
  'events/json.ts',
];

test('the digest of the rules follows their source', () => {
  const texts = SOURCES.map((path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));
  const rules = digest(texts.join('').replaceAll('\r', '')).slice(0, 16);
  expect(rulesOf(MACHINES), `Set RULES in src/guard/checkpoint-rules.ts to '${rules}'`).toBe(rules);
});
