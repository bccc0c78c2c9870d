import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { readEvents } from '../../events/log.ts';
import { STREAM } from '../../src/fuzz/audited-log.ts';
import { CheckpointedFold } from '../../src/guard/checkpointed-fold.ts';
import { number } from '../../src/reports/text.ts';
import { backUp } from '../../src/upkeep/backup.ts';
import { wholeView } from '../../src/viewer/episode-view.ts';
import { LongConversation } from '../../src/viewer/long/long-conversation.ts';
import { MOST_EVENTS_WHOLE, PAGE_EVENTS, pageHolding } from '../../src/viewer/long/pages.ts';
import { holdingAt } from '../../src/viewer/span.ts';
import { workspace } from '../cli/interlock.ts';
import { execute, freshLocation, openForTest, SHARED_KINDS } from '../events/locations.ts';
import { dana } from '../guard/fixture.ts';
import { rule } from '../guard/rules-fixture.ts';
import { eraseIn, mailer, mailTo } from '../upkeep/fixture.ts';
import { button, newPage, panel, textOf, view } from './browser.ts';
import { storeIn } from './live.ts';
import { fuzzedLog, STORE } from './recorded.ts';

let store;
let whole;
let length;
beforeAll(async () => {
  const log = await fuzzedLog(11, ['connector.enabled', 'rules.set'], 32);
  ({ store } = log);
  length = log.events.length;
  expect(length).toBeGreaterThan(MOST_EVENTS_WHOLE);
  whole = wholeView(await readEvents(store, STREAM));
});

const textOfLine = ({ machine, name, state, note }) => `${machine} ${name} ${state} ${note}`;
const isOpen = ({ machine, state }) =>
  /^(gate|restore|rule) | (pending|granted|running|unknown|stale)$/.test(`${machine} ${state}`);

function scopeAt({ scopes, states }, at) {
  const { from, approval, write, ...scope } = scopes.findLast((each) => each.from <= at) ?? {};
  const lines = holdingAt(states, at).filter(({ instance }) => instance === approval || instance === write);
  return from && { ...scope, lines: lines.map(textOfLine).sort() };
}

/** A page leaves out what had ended before it began. All else is as if the log had been folded from its start. */
function expectAsWhole(page, whole) {
  expect(page.frames.at(-1).seq).toBe(page.events.at(-1).seq);
  expect(page.events).toEqual(whole.events.slice(page.events[0].seq - 1, page.events.at(-1).seq));
  for (const { seq, refused } of page.frames.slice(1)) {
    const [lines, all] = [page, whole].map(({ states }) => holdingAt(states, seq));
    const [shown, known] = [lines, all].map((each) => new Set(each.map(textOfLine)));
    const needed = all.filter((line) => isOpen(line) || line.from === seq).map(textOfLine);
    expect(
      [...shown].filter((line) => !known.has(line)),
      `wrong at ${seq}`,
    ).toEqual([]);
    expect(
      needed.filter((line) => !shown.has(line)),
      `missing at ${seq}`,
    ).toEqual([]);
    expect(refused?.guards).toEqual(whole.frames[seq - 1].refused?.guards);
    const scope = scopeAt(page, seq);
    if (scope) expect(scope, `scope at ${seq}`).toEqual(scopeAt(whole, seq));
  }
}

test('each page, in any order, shows what a fold of the whole log does', async () => {
  const conversation = new LongConversation(store, STREAM);
  for (const page of [3, pageHolding(length), 1, 2, 4]) expectAsWhole(await conversation.page(page, length), whole);
});

test.for(SHARED_KINDS)("on %s, a page is folded from the store's checkpoint just before it", async (kind, context) => {
  const location = await freshLocation(kind, context);
  const grown = await openForTest(location);
  const fold = await CheckpointedFold.open(grown, STREAM, {});
  for (let after = 0; after < length; after += 130) {
    await grown.append(await store.read(STREAM, after, 130), false);
    await fold.catchUp();
  }
  const firstRead = async (page) => {
    let earliest = length;
    const read = (stream, after, limit) => {
      earliest = Math.min(earliest, after);
      return grown.read(stream, after, limit);
    };
    expectAsWhole(await new LongConversation({ ...grown, read }, STREAM).page(page, length), whole);
    return earliest + 1;
  };
  expect([await firstRead(2), await firstRead(4)]).toEqual([130, 1040]);

  // Without one of the replaced entries, the others would give a wrong state.
  const lose = (table) => `DELETE FROM ${table} WHERE key = (SELECT min(key) FROM ${table})`;
  await execute(location, { sqlite: lose('replaced_entries'), postgres: lose('interlock_replaced_entries') });
  expect(await firstRead(4)).toBe(1);
});

test("the newest events get their states from the store's checkpoint, and nothing earlier is read", async () => {
  await CheckpointedFold.open(store, STREAM, {});
  let earliest = length;
  const read = (stream, after, limit) => {
    earliest = Math.min(earliest, after);
    return store.read(stream, after, limit);
  };
  expectAsWhole(await new LongConversation({ ...store, read }, STREAM).newest(length), whole);
  expect(length - earliest).toBeLessThan(210);
});

const [DONE, REJECTED] = [mailTo('al@example.test', 'Done'), mailTo('bo@example.test', 'Rejected')];
const KNOWN_PEOPLE = { rules: [rule('allow', 'known', { when: 'recipients.all(a, known(a))' })] };

/** Fills a page with calls that refer to what was done and rejected on the first one. */
async function repeatForAPage({ onCall }) {
  for (let count = 0; count < PAGE_EVENTS + 50; count++) await onCall(count % 2 ? DONE : REJECTED);
}

const UPKEEP = {
  erased: (location) => eraseIn(location, { matching: 'example.test', now: Date.now() }).then(() => location),
  restored: (location, { store }) => backUp(store, `${location}.copy`, Date.now()).then(() => `${location}.copy`),
};

test.each(Object.keys(UPKEEP))('so it is in a conversation that was %s, and then used again', async (kind) => {
  const location = join(workspace().folder, 'live.db');
  const before = await mailer(location);
  await before.approver.setRules(KNOWN_PEOPLE, dana);
  await before.send(DONE);
  await before.approver.reject(await before.ask(REJECTED), dana);
  await repeatForAPage(before);
  const after = await mailer(await UPKEEP[kind](location, before));
  await repeatForAPage(after);

  const events = await readEvents(after.store, 'conversation/c');
  const [all, conversation] = [wholeView(events), new LongConversation(after.store, 'conversation/c')];
  for (const page of [3, 2]) expectAsWhole(await conversation.page(page, events.length), all);
  expectAsWhole(await conversation.newest(events.length), all);
  expect(all.states.filter(({ machine }) => machine === 'restore').map(({ state, note }) => [state, note])).toEqual(
    kind === 'erased'
      ? []
      : [
          ['copy', 'a backup that has not been used'],
          ['restored', 'rules allow nothing until they are set again'],
        ],
  );
});

test('a checkpoint that is damaged gives no states, rather than wrong ones', async () => {
  const loadCheckpoint = async (stream, key) => {
    const found = await store.loadCheckpoint(stream, key);
    return { ...found, text: found.text?.replace('"seq"', ' "seq"') };
  };
  const newest = await new LongConversation({ ...store, loadCheckpoint }, STREAM).newest(length);
  expect([newest.frames, newest.events.at(-1).seq]).toEqual([[], length]);
});

test('with no checkpoint, the cursor still reaches every page, served or exported', async (context) => {
  const [page, space] = [await newPage(context), workspace()];
  await (await storeIn(space)).append(await store.read(STREAM, 0, length), false);
  await space.interlock('view', 'fuzz', '--out', 'page.html', ...STORE);
  for (const url of [await view(space, 'fuzz', ...STORE), pathToFileURL(join(space.folder, 'page.html')).href]) {
    await page.goto(url);
    await textOf(panel(page, 'States')).toContain(`States after event ${number(length)}`);
    await textOf(panel(page, 'Verdict')).toContain('"interlock verify" audits all of it');
    await page.goto(`${url}#at=501`);
    await textOf(panel(page, 'States')).toContain('States after event 501');
    await button(page, '499 earlier events').click();
    await textOf(panel(page, 'States')).toContain('States after event 499');
  }
});
