import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import { applyToConversation, emptyConversation } from '../../snapshots/conversation.ts';
import { Lives } from '../../snapshots/lives.ts';
import { trialsOf } from '../../src/fuzz/random-trials.ts';
import { sample } from '../../src/fuzz/sample.ts';
import { play } from '../../src/fuzz/trial.ts';
import { openLedger, record } from '../../src/guard/ledger.ts';
import { memoryStore, NotAppliedError, openApprover, openConnector } from '../../src/index.ts';
import { Inbox } from '../../src/viewer/inbox/inbox.ts';
import { thingOf } from '../../src/viewer/inbox/thing.ts';
import { dana, fail, given, lose, meeting, other, TTL, tick } from '../guard/fixture.ts';
import { expectReplays, rule } from '../guard/rules-fixture.ts';

const inboxOf = async ({ store, now }) => new Inbox(store, await openApprover({ store, now }), 'kim', now);

/** One request of a real guard, and the inbox of another handle. */
async function asked(tool = {}) {
  const thing = { title: 'Old' };
  const guard = await given({
    preview: ({ title }) => ({ title: 'Rename', before: thing.title, after: title }),
    ...tool,
  });
  const inbox = await inboxOf(guard);
  const id = await guard.ask();
  const request = async (wanted = id) => (await inbox.requests({ id: wanted })).request;
  const decide = async (verb, more) => inbox.decide({ verb, id: (await request()).target, ...more });
  /** Starts the call, and leaves its tool running. */
  async function run() {
    const held = guard.hold();
    const result = guard.call();
    while (!held.resolve) await tick();
    return { land: () => Promise.all([held.resolve('ok'), result]) };
  }
  return { ...guard, thing, inbox, id, request, decide, run };
}

const grant = (world) => world.decide('grant');
const call = (world) => world.call();
const next = (behaviour) => (world) => world.next.push(behaviour) && world.call();
const wait = (ms) => (world) => (world.clock.at += ms);
const run = async (world) => (world.running = await world.run());
const land = (world) => world.running.land();
const elsewhere = (verb) => (world) => world.approver[verb](world.id, { by: 'dana', reason: 'Not now' });
const edit = (scope) => (world) => world.decide('amend', { scope: JSON.stringify(scope) });
const refuses = fail(new NotAppliedError('The room is taken'));
const LOOK = 'This write may have landed. Look at the service, then say what you found.';

// Each row: the steps, then the states of the approval's and the write's machines, then the inbox's words and buttons.
const ENDS = {
  waiting: [[], 'pending ready', 'Waiting: It waits for your decision.', 'reject amend grant'],
  granted: [
    [grant],
    'granted ready',
    "Granted: Granted by kim. Nothing is sent yet. It runs if the assistant's call still waits, or is made again in time.",
    'revoke',
  ],
  running: [[grant, run], 'granted running', 'Running: The write started.', ''],
  written: [[grant, call], 'used done', 'Written: The write was made.', ''],
  'written, and called again': [[grant, call, call], 'used done', 'Written: The write was made.', ''],
  rejected: [
    [elsewhere('reject'), call],
    'rejected ready',
    'Rejected: Rejected by dana: Not now. Nothing was sent.',
    'reopen',
  ],
  revoked: [
    [grant, elsewhere('revoke')],
    'revoked ready',
    'Revoked: Revoked by dana: Not now. Nothing was sent.',
    'reopen',
  ],
  'left to expire': [[wait(TTL)], 'expired ready', 'Expired: The approval expired. Nothing was sent.', 'reopen'],
  'granted, then expired': [
    [grant, wait(TTL)],
    'expired ready',
    'Expired: The approval expired. Nothing was sent.',
    'reopen',
  ],
  outdated: [
    [grant, ({ thing }) => (thing.title = 'Newer'), call],
    'outdated ready',
    'Outdated: What this would change is no longer as it was shown. Nothing was sent.',
    '',
  ],
  failed: [
    [grant, next(refuses)],
    'granted ready',
    'Failed: The attempt failed: The room is taken. Nothing was changed. The grant still holds, so the assistant can try again.',
    'revoke',
  ],
  'failed, then expired': [
    [grant, next(refuses), wait(TTL)],
    'expired ready',
    'Failed: The attempt failed: The room is taken. Nothing was changed.',
    'reopen',
  ],
  'failed, then written': [[grant, next(refuses), call], 'used done', 'Written: The write was made.', ''],
  lost: [
    [grant, next(lose)],
    'granted unknown',
    `Outcome unknown: No clear answer came: socket closed. ${LOOK}`,
    'not-applied applied',
  ],
  'lost, and its retry failed': [
    [grant, next(lose), next(refuses)],
    'granted unknown',
    `Outcome unknown: The attempt failed: The room is taken. ${LOOK}`,
    'not-applied applied',
  ],
  'not answered in time': [
    [grant, run, wait(TTL)],
    'expired unknown',
    `Outcome unknown: No answer came within the time limit for a write. ${LOOK}`,
    'not-applied applied',
  ],
  'found to have landed': [
    [grant, next(lose), (world) => world.decide('applied')],
    'used done',
    'Written: kim found that it had landed.',
    '',
  ],
  'found not to have landed': [
    [grant, next(lose), (world) => world.decide('not-applied')],
    'revoked ready',
    'Did not land: kim found that it had not landed. Another attempt needs a new approval.',
    'reopen',
  ],
  'revoked while it runs': [
    [grant, run, (world) => world.decide('revoke')],
    'revoked running',
    'Running: The write started. Revoked by kim, but too late to stop the write that was running.',
    '',
  ],
  'revoked while it ran': [
    [grant, run, (world) => world.decide('revoke'), land],
    'revoked done',
    'Written: The write was made. Revoked by kim, but too late to stop the write that was running.',
    '',
  ],
  'revoked after it ran': [
    [grant, call, elsewhere('revoke')],
    'used done',
    'Written: The write was made. dana tried to revoke it, but too late.',
    '',
  ],
  edited: [
    [edit(other)],
    'amended ready',
    "Edited: Edited by kim, who changed title. Nothing is sent yet. The edit is checked, and then run, when the assistant's call reaches it.",
    'revoke',
  ],
  'edited and written': [[edit(other), call], 'used done', 'Written: The write was made.', ''],
  'edited wrongly': [
    [edit({ ...meeting, title: 7 }), call],
    'pending ready',
    expect.stringMatching(/^Waiting: The edit could not be used: .*title.* waits for your decision.$/),
    'reject amend grant',
  ],
  'edited, while the thing changed': [
    [edit(other), ({ thing }) => (thing.title = 'Newer'), call],
    'pending ready',
    'Waiting: The edit touches something that you had not been shown, so it needs another grant.',
    'reject amend grant',
  ],
  'granted on a disabled connector': [
    [({ inbox }) => inbox.decide({ verb: 'disable', id: 'c' }), grant],
    'granted ready',
    'Granted, but blocked: Granted by kim. Nothing was sent. The gate is shut: the writes of c are switched off, so this call cannot run.',
    'revoke',
  ],
};

test.for(Object.entries(ENDS))(
  "the inbox's words are the log's state: %s",
  async ([, [steps, states, words, offers]]) => {
    const world = await asked();
    for (const step of steps) {
      // The inbox is watching all along, so a sentence that it kept would show.
      await world.request();
      await step(world);
    }
    const { rows, request } = await world.inbox.requests({ id: world.id });
    const state = emptyConversation();
    const events = await world.events();
    for (const event of events) applyToConversation(state, event);
    const approval = state.approvals.get(state.recentApprovals.at(-1));
    const write = writeOf(state, `create\n${approval.context.scope}`);

    expect(`${approval.value} ${write.value}`).toBe(states);
    expect(`${request.status.label}: ${request.status.text}`).toEqual(words);
    expect(request.offers.join(' ')).toBe(offers);
    expect(rows.map(({ id, status }) => [id, status])).toEqual([[world.id, request.status]]);
    for (const { seq, at } of request.steps) expect(at).toBe(events[seq - 1].at);
    expect((await (await inboxOf(world)).requests({ id: world.id })).request).toEqual(request);
  },
);

const wordsOf = ({ status: { label, text } }) => `${label}: ${text}`;

test('an unknown write that is tried again under a new request is open on one line only', async () => {
  const world = await asked();
  for (const step of [grant, next(lose), wait(TTL)]) await step(world);
  const later = await world.approve();
  await next(lose)(world);
  const { rows } = await world.inbox.requests({});
  expect(rows.map((row) => [row.id, row.isOpen, wordsOf(row)])).toEqual([
    [later, true, `Outcome unknown: No clear answer came: socket closed. ${LOOK}`],
    [world.id, false, 'Tried again: The write was tried again, under a later request.'],
  ]);
  expect(await world.inbox.decide({ verb: 'applied', id: (await world.request(later)).target })).toEqual({ ok: true });
  expect(await world.approver.unknown()).toEqual([]);
});

test('a dry run that stays one says that nothing was sent', async () => {
  const world = await asked({ gated: true });
  await grant(world);
  expect(wordsOf(await world.request())).toBe(
    'Granted: Granted by kim. It is a dry run: the call is recorded, and not sent.',
  );
  await call(world);
  expect((await world.request()).status.label).toBe('Checking');
  await world.decide('stay');
  expect([wordsOf(await world.request()), world.runs]).toEqual([
    'Dry run: Recorded as a dry run. Nothing was sent.',
    [],
  ]);
});

test('a grant that comes back from a backup does not claim that nothing was sent', async () => {
  const world = await asked();
  await grant(world);
  const ledger = await openLedger(world.store, 'conversation/c', world.now);
  await record(ledger, [{ type: 'backup.made', data: { madeAt: world.now() } }]);
  expect(wordsOf(await world.request())).toBe(
    'Ended: The approval ended, because this store comes from a backup. What became of the call after that backup was made is not recorded here.',
  );
});

test('at every event of fuzzed logs, the lives agree with the machines', { timeout: 120_000 }, async () => {
  const trials = trialsOf(sample, 21);
  const outcomes = new Set();
  for (let count = Number(process.env.INTERLOCK_TEST_TRIALS ?? 60); count > 0; count--) {
    const [state, lives] = [emptyConversation(), new Lives('fuzz')];
    for (const event of (await play(sample, trials.next().value)).log.events) {
      applyToConversation(state, event);
      lives.apply(event);
      const approvals = lives.all.flatMap(({ approval }) => approval ?? []);
      const stateOfWrite = (subject) => writeOf(state, subject).value.replace('retrying', 'running');
      const unsettled = lives.all.filter(({ outcome }) => outcome === 'running' || outcome === 'unknown');
      const told = [
        approvals.map(({ state }) => state),
        unsettled.map(({ subject, outcome }) => [subject, outcome]).sort(),
        lives.all.filter(({ approval, outcome }) => approval?.state === 'used' && !outcome),
      ];
      const folded = [
        approvals.map(({ id }) => state.approvals.get(id).value),
        [...state.unsettled].map((subject) => [subject, stateOfWrite(subject)]).sort(),
        [],
      ];
      expect(JSON.stringify(told), `trial ${count}, event ${event.seq}`).toBe(JSON.stringify(folded));
      for (const { outcome } of lives.all) outcomes.add(outcome);
    }
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(['written', 'failed', 'unknown', 'notApplied', 'rehearsed']));
});

test('a grant by a rule names the rule, and a denied call is in Activity', async () => {
  const guard = await given();
  const rules = [rule('deny', 'no others', { when: 'args.title == "Other"' }), rule('allow', 'plans')];
  await guard.approver.setRules({ rules }, dana);
  await guard.call();
  await guard.call(other);
  const inbox = await inboxOf(guard);
  const { rows } = await inbox.activity({});
  expect(rows.map(({ status }) => status.text)).toEqual([
    'The call was refused by the rule "no others" (set by dana). Nothing was sent.',
    'The write was made.',
  ]);
  expect((await inbox.requests({ id: rows[1].id })).request.steps[1].text).toBe(
    'Granted by the rule "plans" (set by dana).',
  );
});

test('a reopened request warns of its past, and holds only for what was shown', async () => {
  const { decide, request, thing, approver, ask, call, runs, inbox, store } = await asked();
  await decide('reject');
  const { id } = await decide('reopen');
  expect(await request()).toMatchObject({ next: id, offers: [] });
  expect(await decide('reopen')).toEqual({ ok: true, id });
  const { warnings, checks } = (await inbox.requests({ id, zone: 'Asia/Tokyo' })).request;
  expect(checks[0].text).toMatch(/^! This preview was taken for the earlier request/);
  expect(warnings[0].text).toBe('! the same call was rejected before (Mon 1 Mar 2027, 09:00 UTC+09:00, kim)');
  await approver.grant(id, dana);
  thing.title = 'Newer';
  expect([(await call()).code, runs]).toEqual(['approval_outdated', []]);
  expect((await request(await ask())).checks.map(({ text }) => text)).toEqual([
    'The write is stopped if someone else changes this first.',
  ]);
  await expectReplays(store);
});

test('an edit that has yet to be checked loses the heading of the old preview', async () => {
  const world = await asked();
  expect((await world.request()).title).toBe('Rename');
  await edit(other)(world);
  expect((await world.inbox.requests({})).rows).toMatchObject([{ title: other.title }]);
});

test.for([
  ['was revoked before (Mon 1 Mar 2027, 00:02 UTC+00:00, dana): Not now', [wait(120_000), elsewhere('revoke')]],
  [expect.stringMatching(/^expired before \((?!.*00:00 UTC)Mon .*, granted by kim\)$/), [wait(TTL)]],
])('a warning gives the time of the ending, and blames nobody for an expiry: %#', async ([words, steps]) => {
  const world = await asked();
  for (const step of [grant, ...steps]) await step(world);
  const { id } = await world.decide('reopen');
  const { warnings } = (await world.inbox.requests({ id, zone: 'UTC' })).request;
  expect(warnings[0].text.replace('! the same call ', '')).toEqual(words);
});

test.for([
  ['Running', run],
  ['Outcome unknown', next(lose)],
])('a write that shows as %s has no time left, and is found by those words', async ([search, step]) => {
  const world = await asked();
  const found = async () => (await world.inbox.activity({ search })).rows.length;
  await grant(world);
  expect([(await world.request()).expiresAt, await found()]).toEqual([world.now() + TTL, 0]);
  await step(world);
  expect([(await world.request()).expiresAt, await found()]).toEqual([undefined, 1]);
});

test('an edit with a number that JSON would round decides nothing', async () => {
  const { decide, request } = await asked();
  expect((await decide('amend', { scope: '{"title": 1234567890123456789}' })).message).toContain(
    'cannot be passed on exactly',
  );
  expect((await request()).status.stage).toBe('pending');
});

test("a connector's fields are in its schema's order, and a tool without a dry run cannot go live", async () => {
  const store = memoryStore();
  const input = z.object({ project: z.string(), title: z.string(), due: z.string() });
  const { agent } = await openConnector({
    store,
    conversation: 'tasks',
    tools: [{ name: 'add', input, run: () => 1 }],
  });
  const { id } = (await agent.requestApproval('add', { due: 'Friday', title: 'Call', project: 'Move' })).approval;
  const inbox = await inboxOf({ store });
  const { request, connectors } = await inbox.requests({ id });
  expect(request.thing.fields.map(([name]) => name)).toEqual(['project', 'title', 'due']);
  expect(connectors).toMatchObject([{ conversation: 'tasks', state: 'dry-run' }]);
  expect((await inbox.decide({ verb: 'enable', id: 'tasks', tool: 'add', forMs: 1000 })).code).toBe(
    'illegal_transition',
  );
  expect((await inbox.decide({ verb: 'disable', id: 'other' })).message).toBe('There is no connector "other".');
});

test('no field of a scope is left out of the thing that is shown', () => {
  const mail = { to: ['a@x.test'], subject: 'Hi', body: 'Text', bcc: ['b@x.test'], html: '<p>Other</p>', cc: null };
  expect(thingOf(Object.entries(mail))).toMatchObject({
    mail: {
      recipients: [
        ['to', mail.to],
        ['bcc', mail.bcc],
      ],
    },
    fields: [
      ['html', mail.html],
      ['cc', null],
    ],
  });
  const before = { ...meeting, start: '2027-03-09T15:00:00+01:00' };
  const cancelling = Object.entries({ ...meeting, attendees: [], notify: false });
  expect(thingOf(cancelling, { title: 'Cancel', before, after: null })).toMatchObject({
    change: { kind: 'event', before, after: null },
    fields: [
      ['attendees', []],
      ['notify', false],
    ],
  });
});

describe('a long history', () => {
  async function after2500Reads(begin, end) {
    const store = memoryStore();
    const guard = await given({}, { store });
    const id = await begin(guard);
    for (let count = 0; count < 2500; count++)
      await guard.agent.call('list', { start: meeting.start, end: meeting.end });
    await end?.(guard);
    const read = { rows: 0 };
    const counting = {
      ...store,
      async read(...range) {
        const rows = await store.read(...range);
        read.rows += rows.length;
        return rows;
      },
    };
    return { ...guard, id, read, inbox: await inboxOf({ ...guard, store: counting }) };
  }

  test('is followed from its newest events, and an old address finds its request', async () => {
    const { inbox, id, read, ask, store } = await after2500Reads(async (guard) => {
      const written = await guard.approve();
      await guard.call();
      return written;
    });
    const { seq, rows } = await inbox.requests({});
    expect(rows).toEqual([]);
    expect(read.rows).toBeLessThan((await readEvents(store, 'conversation/c')).length);
    read.rows = 0;
    expect([await inbox.requests({ after: String(seq) }), read.rows]).toEqual([undefined, 0]);
    await ask(other);
    read.rows = 0;
    expect((await inbox.requests({ after: String(seq) })).rows).toHaveLength(1);
    expect(read.rows).toBeLessThan(20);

    expect((await inbox.requests({ id })).request.status.label).toBe('Written');
  });

  test('hides no request that is older than those events and still open', async () => {
    const { inbox, id } = await after2500Reads((guard) => guard.ask());
    expect((await inbox.requests({})).rows).toMatchObject([{ id, pending: id }]);
  });

  test('shows a write as unknown, though the newest events hold only its retry and a clean failure', async () => {
    async function attempt(guard, outcome) {
      const id = await guard.approve();
      guard.next.push(outcome);
      await guard.call();
      return id;
    }
    const { inbox } = await after2500Reads(
      async (guard) => guard.approver.revoke(await attempt(guard, lose), dana),
      (guard) => attempt(guard, fail(new NotAppliedError('Busy'))),
    );
    const labels = (rows) => rows.map(({ status }) => status.label);
    expect(labels((await inbox.requests({})).rows)).toEqual(['Outcome unknown', 'Tried again']);
    expect(labels((await inbox.activity({ shown: 'writes' })).rows)).toEqual(['Outcome unknown', 'Tried again']);
  });
});
