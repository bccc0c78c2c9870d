import { expect, test } from 'vitest';
import { hasMailServers, NEEDED } from '../connectors/mail/servers.js';
import { lacking } from '../events/locations.ts';
import { trySends } from './sends/trials.js';

test('cuts and kills deliver no mail twice, and fail none that arrived', async (context) => {
  if (!hasMailServers) lacking(context, NEEDED);
  const { faults, endings } = await trySends(8, 1);
  expect(faults).toEqual([]);
  expect(Object.keys(endings).length).toBeGreaterThan(2);
});
