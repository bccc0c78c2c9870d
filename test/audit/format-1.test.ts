import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { recordingOf } from '../../events/recording.ts';
import { FORMAT } from '../../events/stores/store.ts';
import { upcast } from '../../events/upcast.ts';
import { defineTool, openGuard } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';
import { freshLocation, openForTest, query, SHARED_KINDS, scratchFolder } from '../events/locations.ts';

// The release that wrote format 1 made this store. It holds a run with an errored episode, a later run that was killed
// in its second episode, and a conversation with a checkpoint. Never record it again to get a test to pass.
const RECORDED = fileURLToPath(new URL('../recordings/unfinished/format-1.db', import.meta.url));

function copyOfRecorded() {
  const path = join(scratchFolder(), 'old.db');
  copyFileSync(RECORDED, path);
  return path;
}

/** A format-1 store of one kind, with its format and all its contents on demand. */
async function oldStore(kind, context) {
  const path = copyOfRecorded();
  if (kind === 'sqlite') {
    const format = async () => {
      const db = new Sqlite(path);
      const version = db.pragma('user_version', { simple: true });
      db.close();
      return version;
    };
    return { location: path, format, contents: async () => readFileSync(path).toString('base64') };
  }
  const location = await freshLocation(kind, context);
  const recorded = await openForTest(path);
  await (await openForTest(location)).insert(recordingOf(recorded, await recorded.streams('')).rows);
  await query(location, 'UPDATE interlock_format SET format = 1');
  const tables = ['format', 'streams', 'events', 'checkpoints'];
  return {
    location,
    format: async () => (await query(location, 'TABLE interlock_format'))[0].format,
    contents: () => Promise.all(tables.map((table) => query(location, `TABLE interlock_${table} ORDER BY 1`))),
  };
}

describe.each(SHARED_KINDS)('a %s store of format 1', (kind) => {
  test('is not changed by reading it, or by importing what it holds', async (context) => {
    const { location, contents } = await oldStore(kind, context);
    const { interlock } = workspace();
    const before = await contents();
    for (const command of [
      'verify',
      'replay c1',
      'show latest stale-calendar --at 5',
      'approvals list',
      'export latest --out run.jsonl',
      'import run.jsonl',
    ]) {
      expect([command, (await interlock(...command.split(' '), '--store', location)).code]).toEqual([command, 0]);
    }
    expect(await contents()).toEqual(before);
  });

  test('takes the new format with an import', async (context) => {
    const { location, format } = await oldStore(kind, context);
    const { interlock } = workspace();
    await interlock('import', join(RECORDED, '../../format-1.jsonl'), '--store', location);
    expect(await format()).toBe(FORMAT);
  });

  test('goes on with a conversation, and takes the new format with its first event', async (context) => {
    const { location, format } = await oldStore(kind, context);
    const send = defineTool({ name: 'send', input: z.object({ to: z.string() }), run: ({ to }) => `sent to ${to}` });
    const { agent, approver } = await openGuard({
      store: await openForTest(location),
      conversation: 'c1',
      tools: [send],
    });
    expect(await format()).toBe(1);
    const { approval } = await agent.requestApproval('send', { to: 'bo' });
    expect(await format()).toBe(FORMAT);
    await approver.grant(approval.id, { by: 'dana' });
    expect(await agent.call('send', { to: 'bo' })).toMatchObject({ value: 'sent to bo' });
    const { json } = workspace();
    expect((await json('verify', '--store', location)).problems).toEqual([]);
    expect((await json('replay', 'c1', '--store', location)).divergences).toEqual([]);
  });

  test('finishes its killed run, retries its errored episode, and forks', async (context) => {
    const { location } = await oldStore(kind, context);
    const { json } = workspace();
    const stored = (...args) => json(...args, '--store', location);
    const { url } = await scriptedServer();
    const [killed, errored] = await stored('runs');
    expect([killed.status, errored.tally.errored]).toEqual(['interrupted', 1]);

    const reports = [
      await stored('run', '--resume', killed.runId, '--base-url', url),
      await stored('run', '--resume', errored.runId, '--base-url', url),
      await stored('fork', errored.runId, 'stale-calendar', '--at', '9', '--agent', 'reference'),
    ];
    expect(reports).toMatchObject([
      { runId: killed.runId, approvals: 'explicit', totals: { passed: 3 } },
      { parent: errored.runId, totals: { passed: 3 } },
      { parent: errored.runId, totals: { passed: 1 } },
    ]);
    expect((await stored('verify')).problems).toEqual([]);
    for (const { runId } of reports) {
      await stored('export', runId, '--out', 'run.jsonl');
      expect((await json('replay', 'run.jsonl')).divergences).toEqual([]);
    }
  });
});

test('upcasting an event a second time changes nothing', async () => {
  const store = await openForTest(copyOfRecorded());
  for (const { stream } of await store.streams('')) {
    const events = await readEvents(store, stream);
    expect(events.map(upcast)).toEqual(events);
  }
});
