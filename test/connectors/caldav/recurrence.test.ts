import fc from 'fast-check';
import { expect, test } from 'vitest';
import { occurrencesDuring } from '../../../src/connectors/caldav/agenda.ts';
import { code } from '../../guard/fixture.ts';
import { at, given, plan, spring } from './fixture.ts';
import { serve, vevent } from './radicale.ts';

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
    ['03-05T00 03-06T00'],
  ],
  [
    'a day of 23 hours',
    [event('DTSTART;VALUE=DATE:20200328', 'DTEND;VALUE=DATE:20200329', 'RRULE:FREQ=YEARLY')],
    ['03-28T00 03-29T00'],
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
  // The server's own filter must not lose one from a short window.
  for (const each of events) expect(await list({ start: each.start, end: each.end })).toEqual([each]);
});

test.for([
  ['an occurrence', weekly(''), at('03-15', 14, 15), 'tool_failed'],
  ['the hour that a series has left', weekly(''), at('03-15', 15, 16), 'ok'],
  ['an exception', weekly('', `EXDATE;${NY}:20270315T090000`), at('03-15', 14, 15), 'ok'],
  ['the first hour of an all-day event', event('DTSTART;VALUE=DATE:20270315'), at('03-15', '00', '01'), 'tool_failed'],
  ['the hour after it', event('DTSTART;VALUE=DATE:20270315'), at('03-16', '00', '01'), 'ok'],
  ['a transparent event', event('DTSTART;VALUE=DATE:20270315', 'TRANSP:TRANSPARENT'), at('03-15', 14, 15), 'ok'],
])('booking over %s', async ([, existing, time, expected], context) => {
  const { other, list, approved } = await given(context);
  await other.put('a.ics', existing);
  await list();
  expect(await code(approved('create', { ...plan, ...time }))).toBe(expected);
});

test('one occurrence is moved or cancelled alone, and a whole series never is', async (context) => {
  const { other, list, approved } = await given(context);
  await other.put('sync @ work.ics', weekly(';COUNT=4', 'LOCATION:Roof'));
  const [first, second, third] = (await list()).map(({ day, ...details }) => details);
  expect(second.id).toBe('sync @ work.ics/20270315T130000Z');
  for (const verb of ['update', 'cancel'])
    expect(await code(approved(verb, { ...first, id: 'sync @ work.ics' }))).toBe('tool_failed');
  expect((await approved('update', { ...second, start: third.start, end: third.end })).message).toContain('overlaps');

  const moved = { ...second, ...at('03-16', 10, 11) };
  expect(await code(approved('update', moved))).toBe('ok');
  expect(await code(approved('cancel', third))).toBe('ok');
  expect(shown(await list())).toEqual(['03-08T15 03-08T16', '03-16T10 03-16T11', '03-29T15 03-29T16']);
  expect((await other.get('sync @ work.ics')).match(/LOCATION:Roof/g)).toHaveLength(2);
  expect(await code(approved('cancel', moved))).toBe('ok');
  expect(shown(await list())).toEqual(['03-08T15 03-08T16', '03-29T15 03-29T16']);
});

test('an all-day event that moves by a day stays one', async (context) => {
  const { other, list, approved } = await given(context);
  await other.put('a.ics', event('DTSTART;VALUE=DATE:20270315'));
  await list();
  const day = { start: '2027-03-16T00:00+01:00', end: '2027-03-17T00:00+01:00' };
  expect(await code(approved('update', { id: 'a.ics', title: 'Busy', ...day, attendees: [] }))).toBe('ok');
  expect(await other.get('a.ics')).toContain('DTSTART;VALUE=DATE:20270316');
});

test('an endless rule gives one page, and past the limit is refused, not taken for free time', async (context) => {
  const { other, call, list } = await given(context);
  await other.put('a.ics', event('DTSTART:20270301T100000Z', 'DURATION:PT1H', 'RRULE:FREQ=DAILY'));
  const { value } = await call('list', { start: '2027-03-01T00:00Z', end: '2028-03-01T00:00Z' });
  expect(value.more).toBe(`${366 - value.events.length} more not shown. They start later. List a shorter window.`);
  await other.put('b.ics', event('DTSTART:20270301T100000Z', 'DURATION:PT1S', 'RRULE:FREQ=MINUTELY'));
  await expect(list(at('04-20', 10, 11))).rejects.toThrow('b.ics cannot be read: it repeats more than');
});

test('a series that cannot be read does not shut the years after its end', async (context) => {
  const { other, list } = await given(context);
  const rest = vevent(
    'RECURRENCE-ID;RANGE=THISANDFUTURE:20200302T100000Z',
    'DTSTART:20200302T110000Z',
    'DURATION:PT1H',
  );
  await other.put('a.ics', event('DTSTART:20200301T100000Z', 'DURATION:PT1H', 'RRULE:FREQ=DAILY;COUNT=3'), rest);
  expect(await list()).toEqual([]);
  await expect(list({ start: '2020-03-01T00:00Z', end: '2020-04-01T00:00Z' })).rejects.toThrow('this and future');
});

test('series are searched for once, and one that is added, changed or removed later is still seen', async (context) => {
  const { other, relay, list } = await given(context);
  const series = (hour) => event(`DTSTART:20270301T${hour}0000Z`, 'DURATION:PT1H', 'RRULE:FREQ=WEEKLY');
  // The server is made to miss them all, so that only the connector's own copies can give them.
  const week = async () => {
    const alter = (body) => body.replace(/(start|end)="2027/g, '$1="2001');
    relay.next('REPORT', { alter });
    return shown(await list({ start: '2027-03-08T00:00Z', end: '2027-03-15T00:00Z' }));
  };
  await other.put('a.ics', series(10));
  await list();
  expect(await week()).toEqual(['03-08T11 03-08T12']);
  await other.put('b.ics', series(15));
  await other.put('a.ics', series(12));
  expect(await week()).toEqual(['03-08T13 03-08T14', '03-08T16 03-08T17']);
  await other.remove('a.ics');
  expect(await week()).toEqual(['03-08T16 03-08T17']);
  expect(relay.requests.filter(({ body }) => body.includes('RRULE'))).toHaveLength(1);
});

const WEEK = { start: '2027-03-15T00:00Z', end: '2027-03-22T00:00Z' };

test('a series that changes while it is fetched, and changes back, is not kept as it was in between', async (context) => {
  const { other, relay, list } = await given(context);
  await other.put('a.ics', weekly(';COUNT=1'));
  let changing;
  const before = () => (changing ??= other.put('a.ics', weekly('')));
  relay.next('REPORT', { before });
  relay.next('REPORT', { before });
  expect(await list(WEEK)).toHaveLength(1);
  await other.put('a.ics', weekly(';COUNT=1'));
  expect(await list(WEEK)).toEqual([]);
});

test('a changed event that cannot be fetched by itself does not fail the list', async (context) => {
  const { other, relay, list } = await given(context);
  await list(WEEK);
  await other.put('a.ics', weekly(''));
  relay.next('GET', { status: 403 });
  expect(shown(await list(WEEK))).toEqual(['03-15T14 03-15T15']);
});

test('an old series, which is entered near the window, gives what it gives when walked from its start', () => {
  const days = fc.subarray(['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU']);
  const rule = fc
    .tuple(fc.constantFrom('DAILY', 'WEEKLY'), fc.integer({ min: 1, max: 5 }), days, fc.constantFrom('MO', 'SU', 'TH'))
    .map(([freq, n, by, first]) => `FREQ=${freq};INTERVAL=${n};WKST=${first}${by.length ? `;BYDAY=${by}` : ''}`);
  const starts = (text, day, timed) => {
    const date = new Date(Date.UTC(2025, 0, day)).toISOString().slice(0, 10).replaceAll('-', '');
    const start = timed ? `DTSTART;${NY}:${date}T023000` : `DTSTART;VALUE=DATE:${date}`;
    const data = ['BEGIN:VCALENDAR', ...event(start, `RRULE:${text}`), 'END:VCALENDAR'].join('\n');
    return occurrencesDuring([{ name: 'a.ics', data }], spring, 'Europe/Berlin').map(({ id }) => id);
  };
  const agree = (text, day, timed) =>
    // A rule that counts is always walked.
    void expect(starts(text, day, timed)).toEqual(starts(`${text};COUNT=9999`, day, timed));
  fc.assert(fc.property(rule, fc.integer({ min: 1, max: 800 }), fc.boolean(), agree), { seed: 1, numRuns: 200 });
});

/** Radicale would turn some of these away, and other servers keep them. */
async function listFrom(context, ...lines) {
  const data = ['BEGIN:VCALENDAR', ...event(...lines), 'END:VCALENDAR'].join('\n');
  const props = `<resourcetype><calendar/></resourcetype><calendar-data><![CDATA[${data}]]></calendar-data>`;
  const body = `<multistatus><response><href>/a.ics</href><propstat><prop>${props}</prop></propstat></response></multistatus>`;
  const { origin } = await serve((_, reply) => reply.writeHead(207, { 'content-type': 'text/xml' }).end(body));
  return (await given(context, { url: origin })).list();
}

test.for([
  [['DTSTART:20260228T100000Z', 'DURATION:PT1H', 'RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30'], []],
  [['DTSTART;TZID=Europe/Berlin:20270328T023000', 'DURATION:PT1H'], ['03-28T03 03-28T04']],
  [['DTSTART;TZID=Europe/Berlin:20270327T120000', 'DURATION:P1D'], ['03-27T12 03-28T12']],
  [['DTSTART:20270101T100000Z', 'RDATE;VALUE=PERIOD:20270302T100000Z/PT3H'], ['03-02T11 03-02T14']],
  [
    ['DTSTART:20270301T100000Z', 'DURATION:PT1H', 'RRULE:FREQ=DAILY;UNTIL=20270302', 'EXDATE;VALUE=DATE:20270301'],
    ['03-02T11 03-02T12'],
  ],
])('%j', async ([lines, expected], context) => expect(shown(await listFrom(context, ...lines))).toEqual(expected));

test.for([
  [['DTSTART;TZID=Nowhere:20270302T100000'], 'is not defined'],
  [['DTSTART:20270302T100000Z', 'RECURRENCE-ID;RANGE=THISANDFUTURE:20270301T100000Z'], 'this and future'],
  [['DURATION:PT1H'], 'no start'],
])('%j is not taken for free time', ([lines, why], context) =>
  expect(listFrom(context, ...lines)).rejects.toThrow(why),
);
