import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { readEvents } from '../../events/log.ts';
import { STREAM } from '../../src/fuzz/audited-log.ts';
import { CheckpointedFold } from '../../src/guard/checkpointed-fold.ts';
import { number } from '../../src/reports/text.ts';
import { wholeView } from '../../src/viewer/episode-view.ts';
import { LongConversation } from '../../src/viewer/long/long-conversation.ts';
import { MOST_EVENTS_WHOLE, pageHolding } from '../../src/viewer/long/pages.ts';
import { holdingAt } from '../../src/viewer/span.ts';
import { workspace } from '../cli/interlock.ts';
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
  /^(gate|rule) | (pending|granted|running|unknown|stale)$/.test(`${machine} ${state}`);

function scopeAt({ scopes, states }, at) {
  const { from, approval, write, ...scope } = scopes.findLast((each) => each.from <= at) ?? {};
  const lines = holdingAt(states, at).filter(({ instance }) => instance === approval || instance === write);
  return from && { ...scope, lines: lines.map(textOfLine).sort() };
}

/** A page leaves out what had ended before it began. All else is as if the log had been folded from its start. */
function expectAsWhole(page) {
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
  for (const page of [3, pageHolding(length), 1, 2, 4]) expectAsWhole(await conversation.page(page, length));
});

test("the newest events get their states from the store's checkpoint, and nothing earlier is read", async () => {
  await CheckpointedFold.open(store, STREAM, {});
  let earliest = length;
  const read = (stream, after, limit) => {
    earliest = Math.min(earliest, after);
    return store.read(stream, after, limit);
  };
  expectAsWhole(await new LongConversation({ ...store, read }, STREAM).newest(length));
  expect(length - earliest).toBeLessThan(210);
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
