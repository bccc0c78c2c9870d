import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { mailer, mailTo } from '../upkeep/fixture.ts';

// The store is a backup that was restored, and then lost a text. It holds two runs, and a conversation with rules, an edit
// and a write of unknown outcome. The export is its later run. Never record them again to get a test to pass.
const recorded = (name) => fileURLToPath(new URL(`../recordings/format-2/${name}`, import.meta.url));
const verdictsOf = ({ episodes }) => episodes.map(({ id, verdict }) => `${id} ${verdict}`);
const LATER_RUN = ['draft-reply passed', 'approved-meeting passed'];

test('a store of format 2 opens whole, and still knows what was erased from it', async () => {
  const { folder, json } = workspace();
  const path = join(folder, 'copy.db');
  copyFileSync(recorded('format-2.db'), path);
  const stored = (...args) => json(...args, '--store', path);
  const [verified, runs, report] = [await stored('verify'), await stored('runs'), await stored('report', 'latest')];
  const replays = [await stored('replay', 'latest'), await stored('replay', 'c1')];
  expect(verified).toMatchObject({ ok: true, streams: 8, events: 112, erased: { events: 6 } });
  expect([runs.length, verdictsOf(report), replays.flatMap(({ divergences }) => divergences)]).toEqual([
    2,
    LATER_RUN,
    [],
  ]);

  const { approver, onCall } = await mailer(path, { conversation: 'c1', now: () => Date.UTC(2027, 0, 3) });
  expect(await approver.unknown()).toMatchObject([{ scope: { body: 'Lost' } }]);
  expect((await approver.rules()).states).toEqual([{ name: 'familiar', used: 1 }]);
  expect(await onCall(mailTo('bo@example.test', 'The code is heron-41.'))).toBe('approval_rejected');
});

test('an export of format 2 verifies, replays and imports whole', async () => {
  const { json } = workspace();
  const file = recorded('format-2.jsonl');
  expect([await json('verify', file), await json('replay', file), await json('import', file)]).toMatchObject([
    { ok: true },
    { episodes: 2, divergences: [] },
    { imported: 41 },
  ]);
  expect(verdictsOf(await json('report', 'latest'))).toEqual(LATER_RUN);
});
