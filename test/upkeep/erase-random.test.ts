import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { scrubStore } from '../../events/stores/rewrite-store.ts';
import { memoryStore } from '../../src/index.ts';
import { scratchFolder } from '../events/locations.ts';
import { expectReplays } from '../guard/rules-fixture.ts';
import { contentsOf, eraseIn, using } from './fixture.ts';
import { newOutside, SECRET, work } from './workload.ts';

const SEEDS = Array.from({ length: Number(process.env.INTERLOCK_TEST_ERASURES ?? 4) }, (_, index) => index + 1);

// One store is erased from three times, and its twin never. Both are then given the same calls.
test.each(SEEDS)('erasing changes no later answer and no state of a rule (seed %i)', async (seed) => {
  const path = join(scratchFolder(), 'store.db');
  const [twin, outside] = [memoryStore(), newOutside()];
  await using(path, async (store) => {
    await work(store, outside, { seed, steps: 150, naming: true });
    await twin.insert(recordingOf(store, await store.streams('')).rows);
  });
  const twinOutside = structuredClone(outside);
  const selections = [
    () => ({ matching: SECRET }),
    () => ({ before: (newOutside().at + outside.at) / 2 }),
    () => ({ before: outside.at + 1 }),
  ];
  for (const round of [0, 1, 2]) {
    const selection = selections[(seed + round) % 3]();
    const changes = await eraseIn(path, { ...selection, now: outside.at });
    expect(changes.flatMap(({ obstacle }) => obstacle ?? [])).toEqual([]);
    expect(await eraseIn(path, { ...selection, now: outside.at })).toEqual([]);
    if (selection.matching) {
      await scrubStore(path);
      expect((await contentsOf(path)).match(/.{0,200}quill.{0,50}/)?.[0]).toBeUndefined();
    }
    const more = { seed: seed * 10 + round, steps: 60 };
    expect(await using(path, (store) => work(store, outside, more))).toEqual(await work(twin, twinOutside, more));
    await expectReplays(twin);
    await using(path, expectReplays);
  }
});
