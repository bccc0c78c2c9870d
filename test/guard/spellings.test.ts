import { expect, test } from 'vitest';
import { addresses, instant } from '../../src/index.ts';

test.each([
  ...[
    '2027-03-09T14:00:00-08:00',
    '2027-03-09T22:00:00Z',
    '2027-03-09T22:00:00.000Z',
    '2027-03-09T14:00-08:00',
    '2027-03-09T14:00:00-0800',
    '2027-03-09 14:00:00-08:00',
    '2027-03-09 14:00 -08:00',
    ' 2027-03-09T22:00:00z ',
    '2027-03-09T14:00:00-08:00[America/Los_Angeles]',
    '2027-03-09T14:00:00[America/Los_Angeles]',
  ].map((text) => [text, '2027-03-09T22:00:00.000Z']),
  ['2027-11-07T01:30:00-07:00[America/Los_Angeles]', '2027-11-07T08:30:00.000Z'],
  ['2027-11-07T01:30:00-08:00[America/Los_Angeles]', '2027-11-07T09:30:00.000Z'],
])('%j is the instant %s', (text, utc) => expect(instant().parse(text)).toBe(utc));

test.each([
  ['2027-03-09T14:00:00', 'no offset or zone'],
  ['2027-03-09', 'not a date and time'],
  ['14:00:00-08:00', 'not a date and time'],
  ['2027-02-30T10:00:00Z', 'day or a time that does not exist'],
  ['2027-03-09T14:00:00+99:00', 'offset that does not exist'],
  ['2027-07-09T14:00:00-08:00[America/Los_Angeles]', 'contradicts'],
  ['2027-03-14T02:30:00[America/Los_Angeles]', 'skipped'],
  ['2027-11-07T01:30:00[America/Los_Angeles]', 'twice'],
  ['2027-03-09T14:00:00 BST', 'abbreviations'],
  ['tomorrow 3pm', 'not a date and time'],
])('%j is no instant: %s', (text, why) => expect(() => instant().parse(text)).toThrow(why));

const [bo, ines] = ['bo@example.test', 'ines@example.test'];
test.each([
  { from: ['Ines@Example.test', bo], to: [bo, ines] },
  { from: [` ${bo}`, bo], to: [bo] },
  { from: [`Bo Lind <${bo}>`], to: [bo] },
  { from: [`"Lind, Bo" <${bo}>`], to: [bo] },
  { from: bo, to: [bo] },
  { from: `${ines}, ${bo}`, to: [bo, ines] },
  { from: ['bo+plans@example.test'], to: ['bo+plans@example.test'] },
  { from: [], to: [] },
])('$from are the addresses $to', ({ from, to }) => expect(addresses().parse(from)).toEqual(to));

test.each([
  [['Priya'], 'not a mail address'],
  [['*'], 'wildcard'],
  [['*@example.test'], 'wildcard'],
  [[bo, ''], 'empty entry'],
  [[`${ines} <${bo}>`], 'not a mail address'],
])('%j are refused: %s', (entries, why) => expect(() => addresses().parse(entries)).toThrow(why));
