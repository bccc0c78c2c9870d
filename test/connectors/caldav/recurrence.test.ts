import { expect, test } from 'vitest';
import { code } from '../../guard/fixture.ts';
import { vevent } from './client.ts';
import { at, given, plan } from './fixture.ts';

const NY = 'TZID=America/New_York';
const weekly = (rule, ...more) =>
  vevent(
    'SUMMARY:Sync',
    `DTSTART;${NY}:20270308T090000`,
    `DTEND;${NY}:20270308T100000`,
    `RRULE:FREQ=WEEKLY${rule}`,
    ...more,
  );
const override = (day, ...lines) => vevent('SUMMARY:Sync', `RECURRENCE-ID;${NY}:2027${day}T090000`, ...lines);
const event = (...lines) => vevent('SUMMARY:Busy', ...lines);
const shown = (events) => events.map(({ start, end }) => `${start.slice(5, 13)} ${end.slice(5, 13)}`);
const outlook = [
  ['BEGIN:VTIMEZONE', 'TZID:Eastern Standard Time'],
  ['BEGIN:STANDARD', 'DTSTART:19701101T020000', 'TZOFFSETFROM:-0400', 'TZOFFSETTO:-0500'],
  ['RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11', 'END:STANDARD'],
  ['BEGIN:DAYLIGHT', 'DTSTART:19700308T020000', 'TZOFFSETFROM:-0500', 'TZOFFSETTO:-0400'],
  ['RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3', 'END:DAYLIGHT', 'END:VTIMEZONE'],
].flat();

// New York's clocks change on 14 March, and Berlin's, in which results are shown, on 28 March.
test.for([
  [
    'a series across two clock changes',
    [weekly(';COUNT=4')],
    ['03-08T15 03-08T16', '03-15T14 03-15T15', '03-22T14 03-22T15', '03-29T15 03-29T16'],
  ],
  [
    'a zone that only the file defines',
    [outlook, weekly(';COUNT=2').map((line) => line.replace('America/New_York', 'Eastern Standard Time'))],
    ['03-08T15 03-08T16', '03-15T14 03-15T15'],
  ],
  ['UNTIL at the last start', [weekly(';UNTIL=20270315T130000Z')], ['03-08T15 03-08T16', '03-15T14 03-15T15']],
  ['UNTIL just before it', [weekly(';UNTIL=20270315T125959Z')], ['03-08T15 03-08T16']],
  [
    'exceptions in either zone',
    [weekly(';COUNT=3', `EXDATE;${NY}:20270308T090000`, 'EXDATE:20270322T130000Z')],
    ['03-15T14 03-15T15'],
  ],
  [
    'overrides that move and cancel',
    [
      weekly(';COUNT=3'),
      override('0315', 'DTSTART:20270317T100000Z', 'DURATION:PT2H'),
      override('0322', 'DTSTART:20270322T130000Z', 'DURATION:PT1H', 'STATUS:CANCELLED'),
    ],
    ['03-08T15 03-08T16', '03-17T11 03-17T13'],
  ],
  [
    'extra dates',
    [event('DTSTART:20270302T100000Z', 'DURATION:PT1H', 'RDATE:20270406T100000Z')],
    ['03-02T11 03-02T12', '04-06T12 04-06T13'],
  ],
  [
    'an endless old rule',
    [event('DTSTART:19900101T100000Z', 'DURATION:PT1H', 'RRULE:FREQ=MONTHLY;BYDAY=-1FR')],
    ['03-26T11 03-26T12', '04-30T12 04-30T13'],
  ],
  [
    'the 31st of each month',
    [event('DTSTART:20270131T100000Z', 'DURATION:PT1H', 'RRULE:FREQ=MONTHLY')],
    ['03-31T12 03-31T13'],
  ],
  [
    'a leap day',
    [event('DTSTART;VALUE=DATE:20240229', 'RRULE:FREQ=YEARLY', 'RDATE;VALUE=DATE:20270305')],
    ['03-05 03-05'],
  ],
  [
    'a day of 23 hours',
    [event('DTSTART;VALUE=DATE:20200328', 'DTEND;VALUE=DATE:20200329', 'RRULE:FREQ=YEARLY')],
    ['03-28 03-28'],
  ],
  [
    'a floating time',
    [event('DTSTART:20270322T090000', 'DTEND:20270322T100000', 'RRULE:FREQ=WEEKLY;COUNT=2')],
    ['03-22T09 03-22T10', '03-29T09 03-29T10'],
  ],
  ['a cancelled event', [event('DTSTART:20270302T100000Z', 'DURATION:PT1H', 'STATUS:CANCELLED')], []],
])('%s: listed as it falls', async ([, parts, expected], context) => {
  const { other, list } = await given(context);
  await other.put('a.ics', ...parts);
  const events = await list();
  expect(shown(events)).toEqual(expected);
  // Nor is one lost from a short window.
  for (const each of events.filter(({ start }) => start.includes('T')))
    expect(await list({ start: each.start, end: each.end })).toEqual([each]);
});

test.for([
  ['an occurrence', weekly(''), at('03-15', 14, 15), 1],
  ['the hour that a series has left', weekly(''), at('03-15', 15, 16), 0],
  ['an exception', weekly('', `EXDATE;${NY}:20270315T090000`), at('03-15', 14, 15), 0],
  ['the first hour of an all-day event', event('DTSTART;VALUE=DATE:20270315'), at('03-15', '00', '01'), 0],
  ['a transparent event', weekly('', 'TRANSP:TRANSPARENT'), at('03-15', 14, 15), 0],
])('only a busy time is a conflict: a booking over %s', async ([, existing, time, conflicts], context) => {
  const { other, list, approved } = await given(context);
  await other.put('a.ics', existing);
  await list();
  const { value } = await approved('create', { ...plan, ...time });
  expect([value.status, value.conflicts?.length ?? 0]).toEqual(['booked', conflicts]);
});

test('one occurrence is moved or cancelled alone, in a file of any name', async (context) => {
  const { other, list, approved, shown: previewOf } = await given(context);
  await other.put('sync @ work.ics', weekly(';COUNT=4', 'LOCATION:Roof'));
  const [, second, third] = (await list()).map(({ day, ...details }) => details);
  expect(second.id).toBe('sync @ work.ics/20270315T130000Z');
  const { after } = await previewOf('update', { ...second, start: third.start, end: third.end });
  expect(after.clashes).toEqual([expect.stringContaining(third.start)]);

  const moved = { ...second, ...at('03-16', 10, 11) };
  expect(await code(approved('update', moved))).toBe('ok');
  expect(await code(approved('cancel', third))).toBe('ok');
  expect(shown(await list())).toEqual(['03-08T15 03-08T16', '03-16T10 03-16T11', '03-29T15 03-29T16']);
  expect((await other.get('sync @ work.ics')).match(/LOCATION:Roof/g)).toHaveLength(2);
  expect(await code(approved('cancel', moved))).toBe('ok');
  expect(shown(await list())).toEqual(['03-08T15 03-08T16', '03-29T15 03-29T16']);
});

test('an all-day event may be named by its midnights, and stays all-day', async (context) => {
  const { other, list, approved } = await given(context);
  await other.put('a.ics', event('DTSTART;VALUE=DATE:20270315'));
  await list();
  const day = { start: '2027-03-16T00:00+01:00', end: '2027-03-17T00:00+01:00' };
  expect(await code(approved('update', { id: 'a.ics', title: 'Busy', ...day, attendees: [] }))).toBe('ok');
  expect(await other.get('a.ics')).toContain('DTSTART;VALUE=DATE:20270316');
  expect(await code(approved('cancel', { id: 'a.ics', title: 'Busy', ...day, attendees: [] }))).toBe('ok');
});

test('a whole series keeps its own zone, its last day and its exceptions when it takes a new time', async (context) => {
  const { other, list, approved } = await given(context);
  const moved = override('0315', 'DTSTART:20270317T100000Z', 'DURATION:PT2H');
  await other.put('a.ics', weekly(';UNTIL=20270405T130000Z', 'EXDATE:20270329T130000Z'), moved);
  const third = (await list())[2];
  expect(await code(approved('update', { ...third, ...at('03-22', 17, 18), wholeSeries: true }))).toBe('ok');
  expect(shown(await list())).toEqual([
    '03-08T18 03-08T19',
    '03-17T11 03-17T13',
    '03-22T17 03-22T18',
    '04-05T18 04-05T19',
  ]);
  expect(await other.get('a.ics')).toContain(`DTSTART;${NY}:20270308T120000`);
});

test('a new series defines its zone, and ends in UTC', async (context) => {
  const { relay, list, approved } = await given(context);
  await list();
  await approved('create', { ...plan, repeat: 'FREQ=WEEKLY;UNTIL=20270330' });
  expect(relay.writes()[0].body).toMatch(
    /TZID:Europe\/Berlin.*BEGIN:VEVENT.*TZID=Europe\/Berlin:20270309T140000.*UNTIL=20270330T215959Z/s,
  );
});

test('a rule that no call can spell is listed apart, and stays through an update', async (context) => {
  const { other, list, approved } = await given(context);
  await other.put('a.ics', weekly(';BYHOUR=9,12;COUNT=2'));
  const [first] = await list();
  expect([first.repeat, first.customRepeat]).toEqual([undefined, 'FREQ=WEEKLY;BYHOUR=9,12;COUNT=2']);
  expect((await approved('update', { ...first, ...at('03-08', 10, 11), wholeSeries: true })).message).toContain(
    'own times of day',
  );
  expect(await code(approved('update', { ...first, title: 'Check', wholeSeries: true }))).toBe('ok');
  expect((await list()).map(({ title }) => title)).toEqual(['Check', 'Check']);
});

test('after a change to "this and future", a later occurrence is changed alone, and the first of them is left to the user', async (context) => {
  const { other, list, approved } = await given(context);
  const rest = vevent(
    'SUMMARY:Later',
    `RECURRENCE-ID;RANGE=THISANDFUTURE;${NY}:20270315T090000`,
    `DTSTART;${NY}:20270316T110000`,
    'DURATION:PT1H',
  );
  await other.put('a.ics', weekly(';COUNT=4'), rest);
  const [, second, third] = await list();
  expect((await approved('cancel', second)).message).toContain('calendar app');
  expect(await code(approved('update', { ...third, ...at('03-24', 10, 11) }))).toBe('ok');
  expect(shown(await list())).toEqual([
    '03-08T15 03-08T16',
    '03-16T16 03-16T17',
    '03-24T10 03-24T11',
    '03-30T17 03-30T18',
  ]);
});
