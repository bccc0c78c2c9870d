import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { indexOf } from '../../events/stores/conversation-index.ts';
import { openApprover } from '../../src/index.ts';
import { dana, given, lose, TTL } from '../guard/fixture.ts';
import { rule } from '../guard/rules-fixture.ts';
import { using } from '../upkeep/fixture.ts';
import { execute, freshLocation, openForTest, SHARED_KINDS, scratchFolder } from './locations.ts';

/** Each leaves a conversation in one state. */
const ENDS = {
  written: (guard) => guard.approve().then(() => guard.call()),
  rejected: async (guard) => guard.approver.reject(await guard.ask(), dana),
  expired: (guard) => guard.ask(),
  pending: (guard) => guard.ask(),
  granted: (guard) => guard.approve(),
  unknown: (guard) => guard.next.push(lose) && ENDS.written(guard),
  gated: (guard) => ENDS.written(guard),
  ruled: (guard) => guard.approver.setRules({ rules: [rule('allow', 'all')] }, dana),
};

/** Fills a store as a process does that then ends. Gives the time at which only the conversation "expired" has. */
const filled = (location) =>
  using(location, async (store) => {
    let at;
    for (const [conversation, end] of Object.entries(ENDS)) {
      const guard = await given({ gated: conversation === 'gated' }, { store, conversation });
      if (conversation === 'expired') guard.clock.at -= TTL;
      await end(guard);
      at = guard.clock.at;
    }
    return () => at;
  });

/** What an approver says, and which conversations it read for that. */
async function answersOf(store, now) {
  const opened = new Set();
  const read = (stream, ...range) => opened.add(stream) && store.read(stream, ...range);
  const approver = await openApprover({ store: { ...store, read }, now });
  const answers = {};
  for (const list of ['pending', 'granted', 'unknown', 'gateQuestions', 'connectors', 'damaged', 'rules'])
    answers[list] = await approver[list]();
  answers.newest = await indexOf(store).newest(5);
  return { answers, opened: [...opened].flatMap((stream) => /^conversation\/(.*)/.exec(stream)?.[1] ?? []).sort() };
}

const withoutIndex = (store) => ({ ...store, index: undefined });

const STILL_MATTER = ['gated', 'granted', 'pending', 'ruled', 'unknown'];

describe.for(SHARED_KINDS)('%s', (kind) => {
  async function settled(context) {
    const location = await freshLocation(kind, context);
    const now = await filled(location);
    const first = await using(location, (store) => answersOf(store, now));
    return { location, now, ...first };
  }

  test('an approver opens no conversation that has ended, and an expired one only to record that', async (context) => {
    const { location, now, answers, opened } = await settled(context);
    expect(opened).toEqual(['expired', ...STILL_MATTER]);
    expect(answers).toMatchObject({
      pending: [{ conversation: 'pending' }],
      granted: [{ conversation: 'granted' }, { conversation: 'unknown' }],
      unknown: [{ conversation: 'unknown' }],
      gateQuestions: [{ conversation: 'gated' }],
      connectors: [{ conversation: 'gated' }],
      rules: { conversations: [{ conversation: 'ruled' }] },
    });
    const store = await openForTest(location);
    expect(await answersOf(store, now)).toEqual({ answers, opened: STILL_MATTER });
    expect((await answersOf(withoutIndex(store), now)).answers).toEqual(answers);
  });

  test('a request is listed at once, though its writer was killed before it noted anything', async (context) => {
    const { location, now } = await settled(context);
    const approver = await openApprover({ store: await openForTest(location), now });
    await approver.pending();
    const writer = await given({}, { store: withoutIndex(await openForTest(location)), conversation: 'rejected' });
    const id = await writer.ask();
    expect((await approver.pending()).map((each) => each.id)).toContain(id);
  });

  test('a summary that is saved late hides no newer request', async (context) => {
    const { location, now } = await settled(context);
    const store = await openForTest(location);
    const [before] = await store.streams('conversation/rejected');
    const id = await (await given({}, { store: withoutIndex(store), conversation: 'rejected' })).ask();
    store.index.note({ ...before, at: 0, topics: [] });
    expect((await (await openApprover({ store, now })).pending()).map((each) => each.id)).toContain(id);
  });

  test('a decision about an ended request, or about none, opens only the conversation that has it', async (context) => {
    const { location, now } = await settled(context);
    const store = await openForTest(location);
    const { id } = JSON.parse((await store.read('conversation/rejected', 1, 1))[0].json);
    const opened = new Set();
    const read = (stream, ...range) => opened.add(stream) && store.read(stream, ...range);
    const approver = await openApprover({ store: { ...store, read }, now });
    expect((await approver.grant(id, dana)).message).toContain('it is rejected');
    expect((await approver.grant('no\0such', dana)).code).toBe('unknown_approval');
    expect(opened).not.toContain('conversation/written');
    expect(await store.index.mentions(id)).toEqual(await indexOf(withoutIndex(store)).mentions(id));
  });

  test.for([
    [
      'emptied',
      'UPDATE streams SET topics = NULL, last_at = NULL',
      'UPDATE interlock_streams SET topics = NULL, last_at = NULL',
    ],
    [
      'left without its trigger',
      'DROP TRIGGER event_added; UPDATE streams SET topics = 0',
      'DROP TRIGGER events_added ON interlock_streams; UPDATE interlock_streams SET topics = 0',
    ],
    [
      'dropped',
      `DROP TRIGGER event_added; DROP TRIGGER event_changed; DROP TRIGGER event_removed; DROP INDEX streams_by_topics;
       DROP INDEX streams_by_time; ALTER TABLE streams DROP topics; ALTER TABLE streams DROP last_at`,
      'ALTER TABLE interlock_streams DROP topics CASCADE, DROP last_at CASCADE',
    ],
  ])('an index that is %s changes no answer, and is made again', async ([, sqlite, postgres], context) => {
    const { location, now, answers } = await settled(context);
    await execute(location, { sqlite, postgres });
    const store = await openForTest(location);
    expect(await answersOf(store, now)).toEqual({ answers, opened: Object.keys(ENDS).sort() });
    expect(await answersOf(store, now)).toEqual({ answers, opened: STILL_MATTER });
  });

  test('an imported store gives the same answers', async (context) => {
    const { location, now, answers } = await settled(context);
    const [from, to] = [await openForTest(location), await openForTest(await freshLocation(kind, context))];
    await to.insert(recordingOf(from, await from.streams('')).rows);
    expect(await to.index.newest(5)).toEqual(answers.newest);
    expect((await answersOf(to, now)).answers).toEqual(answers);
  });

  test('a conversation that is damaged after it has ended is reported', async (context) => {
    const { location, now } = await settled(context);
    const change = (table) => `UPDATE ${table} SET json = '{}' WHERE type = 'approval.rejected'`;
    await execute(location, {
      sqlite: `DROP TRIGGER events_no_update; ${change('events')}`,
      postgres: `DROP TRIGGER append_only ON interlock_events; ${change('interlock_events')}`,
    });
    const { answers } = await answersOf(await openForTest(location), now);
    expect(answers.damaged).toMatchObject([{ conversation: 'rejected' }]);
  });
});

test('looking at a store of format 1 adds no index to it', async () => {
  const copy = join(scratchFolder(), 'old.db');
  copyFileSync(new URL('../recordings/format-1.db', import.meta.url), copy);
  const before = readFileSync(copy);
  await using(copy, async (store) => {
    const all = await store.streams('conversation/');
    expect(all).not.toEqual([]);
    store.index.note({ ...all[0], at: 0, topics: [] });
    expect(await store.index.withTopics(['open'])).toEqual(all);
  });
  expect(readFileSync(copy).equals(before)).toBe(true);
});
