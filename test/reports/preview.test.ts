import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { previewOf } from '../../src/reports/preview.ts';
import { textChange } from '../../src/reports/text-change.ts';

const texts = (lines) => lines.map(({ text }) => text);
const shown = (view) => texts(previewOf({ scope: {}, ...view }, 'America/Los_Angeles').lines);
/** The lines of a preview, without the one which says that it is checked. */
const change = (before, after, more = {}) =>
  shown({ preview: { title: 'T', before, after, ...more } }).filter((line) => !line.startsWith('The write is stopped'));
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');

describe('a text', () => {
  test('shows its changed lines, and folds the rest', () => {
    expect(change(numbers(20), numbers(20).replace('10\n', 'ten\nand more\n'))).toEqual([
      'Preview (2 lines added, 1 line removed): T',
      '  … 6 unchanged lines',
      ...['   7 | 7', '   8 | 8', '   9 | 9'],
      ...['- 10 | 10', '+ 10 | ten', '+ 11 | and more'],
      ...['  12 | 11', '  13 | 12', '  14 | 13'],
      '  … 7 unchanged lines',
    ]);
  });

  test('that was shortened keeps its line numbers, and says if it was cut', () => {
    expect(change('a\n', 'b\n', { shortened: { skippedLines: 1200, cut: true } }).slice(1)).toEqual([
      '  … 1,200 unchanged lines',
      '- 1201 | a',
      '+ 1201 | b',
      '! The preview was cut, because it is too large. The write may change more than is shown, and the last lines may be wrong.',
    ]);
    expect(change('a', 'a', { shortened: { skippedLines: 0, cut: true } })[0]).toContain('in the part that was kept');
  });

  test.each([
    ['a\r\n', 'a\n', ['- 1 | a␍', '+ 1 | a']],
    ['a\n', 'a  \n', ['- 1 | a', '+ 1 | a␣␣']],
    ['\ta\n', ' a\n', ['- 1 | ⇥a', '+ 1 |  a']],
    ['a\n', 'a', ['- 1 | a', '+ 1 | a', '    (no newline at the end)']],
    ['\\u202e␣\n', '\u202e \n', ['- 1 | \\u005cu202e\\u2423', '+ 1 | \\u202e␣']],
  ])('shows how %j becomes %j', (before, after, lines) => {
    expect(change(before, after).slice(1)).toEqual(lines);
  });

  test('points to a changed word in a long line', () => {
    const paragraph = (day) => `${'Some words. '.repeat(10)}See you on ${day}. ${'More words. '.repeat(10)}End\n`;
    expect(change(paragraph('Monday'), paragraph('Friday')).at(-1)).toContain('See you on [-Monday-]{+Friday+}. More');
  });

  test('whose difference would take too long to find is shown as replaced whole', () => {
    const [before, after] = [1, 2].map((seed) => fc.sample(fc.nat(99), { seed, numRuns: 50_000, unbiased: true }));
    expect(textChange(before.join('\n'), after.join('\n')).inShort).toBe('50,000 lines added, 50,000 lines removed');
  });
});

describe('a record', () => {
  const meeting = { title: 'Plan', start: '2027-03-09T14:00:00Z', attendees: ['al', 'bo', 'cy'], place: { room: 1 } };

  test("shows old and new values in the reader's zone, and who is added and removed", () => {
    const moved = { ...meeting, start: '2027-03-09T15:00:00Z', attendees: ['bo', 'cy', 'di'], place: { floor: 2 } };
    expect(change(meeting, moved, { notifies: ['al', 'di'] })).toEqual([
      'Preview (changes start, attendees, place.room, place.floor): T',
      '  title: "Plan"',
      '- start: Tue 9 Mar 2027, 06:00 UTC-08:00',
      '+ start: Tue 9 Mar 2027, 07:00 UTC-08:00',
      '- attendees: removed "al"',
      '+ attendees: added "di"',
      '- place.room: 1',
      '+ place.floor: 2',
      '! Mail will be sent to 2 addresses: "al", "di"',
    ]);
  });

  test.each([
    [{ to: ['al', 'bo'] }, { to: ['bo', 'al'] }, ['~ to: the order becomes "bo", "al"']],
    [{ to: ['al', 'al'] }, { to: ['al'] }, ['- to: removed "al"']],
    [{ note: 'a\nb\n' }, { note: 'a\nc\n' }, ['~ note:', '    1 | a', '  - 2 | b', '  + 2 | c']],
    [{}, { constructor: null }, ['+ constructor: null']],
    [1, 2, ['- value: 1', '+ value: 2']],
    [
      [{ name: 'Al' }, { name: 'Bo', likes: ['tea'] }],
      [{ name: 'Bo', likes: [] }],
      ['- list: removed {"name":"Al"}', '- [name="Bo"].likes: removed "tea"'],
    ],
    [
      { at: '2027-03-09T14:00:00Z' },
      { at: '2027-03-09T15:00:00+01:00' },
      [
        '- at: Tue 9 Mar 2027, 06:00 UTC-08:00 "2027-03-09T14:00:00Z"',
        '+ at: Tue 9 Mar 2027, 06:00 UTC-08:00 "2027-03-09T15:00:00+01:00"',
      ],
    ],
  ])('shows how %j becomes %j', (before, after, lines) => {
    expect(change(before, after).slice(1)).toEqual(lines);
  });
});

test.each([
  [null, 'a\n', ['Preview (this is new): T', '+ 1 | a']],
  [null, '', ['Preview (this is new): T', '  (an empty text)']],
  [null, { a: 1 }, ['Preview (this is new): T', '+ a: 1']],
  ['a\n', null, ['Preview (this will be deleted): T', '- 1 | a']],
  [{ a: 1 }, null, ['Preview (this will be deleted): T', '- a: 1']],
  [{ a: 1 }, { a: 1 }, ['Preview (no change): T']],
  ['a\n', undefined, ['Preview (this is there now, and the result is not known): T', '  1 | a']],
  [null, undefined, ['Preview (nothing is there now, and the result is not known): T']],
])('the change from %j to %j is named', (before, after, lines) => {
  expect(change(before, after)).toEqual(lines);
});

test('something new that the scope spells out is not shown again', () => {
  const mail = { to: ['bo'], body: 'Hi' };
  expect(shown({ scope: mail, preview: { title: 'Send', before: null, after: mail, notifies: [] } })).toEqual([
    'Preview (this is new, with the values above): Send',
    'Nobody will be sent mail.',
  ]);
});

test('of a long text with no known result, only the start is shown', () => {
  expect(change(numbers(500), undefined).slice(300)).toEqual(['  300 | 300', '  … and 200 more lines']);
});

test('checked reads are named, and without them or a preview nothing could be checked', () => {
  expect(shown({ checkedReads: [{ tool: 'git_status', args: { repo: 'r' } }] })).toEqual([
    'There is no preview of what this write will change.',
    'The write is stopped if this read gives another result: git_status {"repo":"r"}',
  ]);
  expect(shown({ checkedReads: [] })).toEqual([expect.stringContaining('Nothing could be checked')]);
});

test('every change is shown, and no content brings a hidden character or begins a line', () => {
  const unit = fc.constantFrom('a', ' ', '\n', '\r', '\t', '\u001b', '\u202e', '\u200b', '\u2028', '\u0085', '!', '"');
  const text = fc.string({ unit });
  const value = fc.oneof(text, fc.jsonValue({ stringUnit: unit, maxDepth: 3 }));
  const property = fc.property(text, value, value, (title, before, after) => {
    const [heading, ...lines] = change(before, after, { title });
    expect([heading, ...lines].join('')).toMatch(/^[ -~…␣⇥␍]*$/);
    for (const line of lines) expect(line).toMatch(/^[-+~ ] /);
    if (!heading.includes('no change') && before !== null) expect(lines.join('\n')).toMatch(/^ *[-+~] |an empty text/m);
  });
  fc.assert(property, { seed: 14, numRuns: 500 });
});

test('every clash that a grant would allow is shown whole', () => {
  const clashes = ['Trip', 'Dentist', 'Lunch', 'Review'].map((title) => `${title}, 2027-03-24 from 14:00 until 15:00`);
  const text = change({ clashes }, { title: 'Plan', clashes }).join('\n');
  for (const clash of clashes) expect(text).toContain(clash);
});
