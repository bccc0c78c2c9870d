import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { MACHINES } from '../../snapshots/conversation.ts';
import { readExport } from '../../src/harness/export.ts';
import { replay } from '../../src/harness/replay.ts';

// Never record it again to get this test to pass: users hold logs like it.
const recording = () => readExport(fileURLToPath(new URL('conversation.jsonl', import.meta.url)));

test('a conversation that earlier code recorded still replays, and would show a changed rule', async () => {
  expect(await replay(recording())).toMatchObject({ conversations: 1, divergences: [] });
  const changed = { ...MACHINES, approval: MACHINES.approval.provide({ guards: { lapsed: () => false } }) };
  expect((await replay(recording(), undefined, changed)).divergences).toHaveLength(1);
});
