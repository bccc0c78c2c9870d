import { expect, test } from 'vitest';
import { freshLocation, SHARED_KINDS } from '../events/locations.ts';
import { raceForLimits } from './limit-race.js';

test.for(SHARED_KINDS)(
  'six racing processes fill each limit and never pass it, with kills, on %s',
  async (kind, context) => {
    const location = await freshLocation(kind, context);
    const { effects, intents, killed, divergences } = await raceForLimits(location, { limit: 30, kills: 4, seed: 1 });
    expect(intents).toEqual([30, 30, 30]);
    expect(Math.max(...effects)).toBeLessThanOrEqual(30);
    expect(Math.min(...effects)).toBeGreaterThanOrEqual(30 - killed);
    expect(killed).toBeGreaterThan(0);
    expect(divergences).toEqual([]);
  },
);
