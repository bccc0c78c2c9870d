import { expect, test } from 'vitest';
import { entriesOf } from '../../src/viewer/world-view.ts';

/** Each patch is one event. An entry reads as its key, its value, and the events between which it holds. */
const history = (state, ...patches) =>
  entriesOf(
    { state, zone: 'UTC' },
    patches.map((each, index) => ({ seq: index + 1, data: { patches: [each] } })),
  ).map(({ key, value, from, until = '' }) => `${key} ${value.text ?? value} ${from}-${until}`);

const [a, b] = [
  { id: 'a', text: 'one' },
  { id: 'b', text: 'two' },
];

test('an entry keeps its version while others come and go around it', () => {
  expect(
    history(
      { notes: [a] },
      { op: 'add', path: ['notes', 0], value: b },
      { op: 'replace', path: ['notes', 1, 'text'], value: 'three' },
      { op: 'remove', path: ['notes', 0] },
    ),
  ).toEqual(['a one 0-2', 'b two 1-3', 'a three 2-']);
});

test('entries whose ids clash go by their places, and none is lost', () => {
  expect(history({ notes: [a] }, { op: 'add', path: ['notes', 1], value: { ...b, id: 'a' } })).toEqual([
    'a one 0-1',
    '0 one 1-',
    '1 two 1-',
  ]);
});

test("a map's entries go by their keys", () => {
  expect(history({ stock: { bolts: 1, nuts: 2 } }, { op: 'replace', path: ['stock', 'bolts'], value: 0 })).toEqual([
    'bolts 1 0-1',
    'nuts 2 0-',
    'bolts 0 1-',
  ]);
});

test('a series lies on each of its days, and an all-day event on its first day to its last', () => {
  const calendar = [
    {
      id: 'a',
      title: 'Sync',
      start: '2027-03-23T09:00Z',
      end: '2027-03-23T10:00Z',
      repeat: 'FREQ=WEEKLY;COUNT=3',
      except: ['2027-03-30'],
    },
    { id: 'b', title: 'Away', start: '2027-03-27', end: '2027-03-28' },
  ];
  const entries = entriesOf({ state: { calendar }, zone: 'Europe/Berlin', now: '2027-03-22T08:00:00Z' }, []);
  expect(entries.map(({ slots }) => slots)).toEqual([
    ['2027-03-23', '2027-04-06'].map((day) => ({ day, from: 600, to: 660 })),
    ['2027-03-27', '2027-03-28'].map((day) => ({ day, from: 0, to: 1440, allDay: true })),
  ]);
});
