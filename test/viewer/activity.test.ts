import { beforeAll, expect, test } from 'vitest';
import { readEvents } from '../../events/log.ts';
import { Lives } from '../../snapshots/lives.ts';
import { memoryStore, openApprover } from '../../src/index.ts';
import { Inbox } from '../../src/viewer/inbox/inbox.ts';
import { LIFE_PAGE_EVENTS } from '../../src/viewer/inbox/life-pages.ts';
import { dana, given, hours, lose, meeting } from '../guard/fixture.ts';

const titled = (title) => ({ ...meeting, title });

/** An inbox that counts the rows that it reads. */
async function inboxOf({ store, now }) {
  const counted = { rows: 0 };
  async function read(...range) {
    const rows = await store.read(...range);
    counted.rows += rows.length;
    return rows;
  }
  return Object.assign(new Inbox({ ...store, read }, await openApprover({ store, now }), 'kim', now), { counted });
}

async function wholeOf(inbox, query) {
  for (let answers = 1; ; answers++) {
    const { rows, isPartial, hasMore } = await inbox.activity(query);
    if (!isPartial) return { rows, hasMore, answers };
  }
}

// One conversation of 12 pages. Three calls begin on the first, and end much later or never.
let guard;
const ids = {};
beforeAll(async () => {
  guard = await given({}, { approvalTtlMs: 86_400_000 });
  async function fillPages(count) {
    for (let nth = 0; nth < count * LIFE_PAGE_EVENTS; nth++) {
      guard.clock.at++;
      await guard.agent.call('list', hours(10, 11));
    }
  }
  const lost = async (title) => {
    const id = await guard.approve(titled(title));
    guard.next.push(lose);
    await guard.call(titled(title));
    return id;
  };
  ids.late = await guard.ask(titled('Granted late'));
  [ids.resolved, ids.unknown] = [await lost('Resolved late'), await lost('Still unknown')];
  await fillPages(3);
  await guard.approver.grant(ids.late, dana);
  await guard.call(titled('Granted late'));
  await fillPages(8.5);
  await guard.approver.resolve(ids.resolved, { ...dana, applied: false });
  await guard.approver.reject(await guard.ask(titled('New')), dana);
}, 60_000);

test('the first page of Activity reads only the newest events', async () => {
  const inbox = await inboxOf(guard);
  await inbox.requests({});
  inbox.counted.rows = 0;
  const { rows, hasMore, answers } = await wholeOf(inbox, {});
  expect([rows.length, rows[0].title, hasMore, answers]).toEqual([100, 'New', true, 1]);
  expect(inbox.counted.rows).toBeLessThan(LIFE_PAGE_EVENTS);
});

test('a search goes on over several answers, and shows each call once, with its end', async () => {
  const { rows, hasMore, answers } = await wholeOf(await inboxOf(guard), { shown: 'writes' });
  expect(rows.map(({ title, status }) => `${title}: ${status.label}`)).toEqual([
    'New: Rejected',
    'Still unknown: Outcome unknown',
    'Resolved late: Did not land',
    'Granted late: Written',
  ]);
  expect([hasMore, answers]).toEqual([false, 2]);
});

test('the pages together list what one reading of the whole log does', async () => {
  const whole = new Lives('c');
  for (const event of await readEvents(guard.store, 'conversation/c')) whole.apply(event);
  const { rows } = await wholeOf(await inboxOf(guard), { limit: '20000' });
  expect(rows.map(({ id }) => id)).toEqual(whole.all.map(({ id }) => id).reverse());
});

test('the inbox holds an old write that is still open, and finds any other old call by its id', async () => {
  const inbox = await inboxOf(guard);
  const stepsOf = async (id) => (await inbox.requests({ id })).request?.steps.map(({ text }) => text);
  expect((await inbox.requests({})).rows.filter(({ isOpen }) => isOpen)).toMatchObject([{ id: ids.unknown }]);
  expect(await stepsOf(ids.late)).toEqual(['Asked.', 'Granted by dana.', 'The write started.', 'The write was made.']);
  expect(await stepsOf('c:5000')).toEqual(['The assistant read this.']);
  expect([await stepsOf('c:99999'), await stepsOf('nothing')]).toEqual([undefined, undefined]);
});

test('among many conversations, Activity lists the calls by their time, and reads only as many as it needs', async () => {
  const store = memoryStore();
  const minutes = Array.from({ length: 60 }, (_, nth) => (nth * 37) % 60);
  let last;
  for (const minute of minutes) {
    last = await given({}, { store, conversation: `minute-${minute}` });
    last.clock.at += minute * 60_000;
    await last.approver.reject(await last.ask(), dana);
  }
  const inbox = await inboxOf(last);
  const conversationsOf = async (query) => (await wholeOf(inbox, query)).rows.map(({ conversation }) => conversation);
  await inbox.requests({});
  inbox.counted.rows = 0;
  expect(await conversationsOf({ limit: '3' })).toEqual(['minute-59', 'minute-58', 'minute-57']);
  expect(inbox.counted.rows).toBeLessThan(minutes.length);
  expect(await conversationsOf({ search: 'minute-0', limit: '3' })).toEqual(['minute-0']);
});
