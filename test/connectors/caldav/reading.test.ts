import { describe, expect, test } from 'vitest';
import { agendaOf, listed } from '../../../src/connectors/caldav/agenda.ts';
import { calendarFile, vevent } from './client.ts';

// How files are read, with no server. Servers turn some of these away, and others keep them.

const user = {
  zone: 'Europe/Berlin',
  username: 'dana',
  address: 'dana@example.test',
  namesOnServer: [],
  serverSchedules: false,
};
const YEAR = { start: '2027-01-01T00:00Z', end: '2028-06-01T00:00Z' };

const read = (parts, window = YEAR, zone = user.zone) =>
  agendaOf([{ resources: [{ name: 'a.ics', data: calendarFile('a.ics', ...parts) }] }], window, { ...user, zone });

function events(parts, window = YEAR, zone = user.zone) {
  const agenda = read(parts, window, zone);
  expect(agenda.unreadable).toEqual([]);
  return agenda.events.map((each) => listed(each, zone));
}

const starts = (...args) => events(...args).map(({ start }) => start.slice(5, 16));

describe('the example rules of RFC 5545, section 3.8.5.3', () => {
  /** `1997 9:2-4,8 10:1` is 2, 3, 4 and 8 September and 1 October 1997. */
  function daysIn(text) {
    let year;
    return text.split(' ').flatMap((word) => {
      const [month, list] = word.split(':');
      if (!list) year = word;
      return (list?.split(',') ?? []).flatMap((range) => {
        const [from, to = from] = range.split('-').map(Number);
        const days = Array.from({ length: to - from + 1 }, (_, index) => String(from + index).padStart(2, '0'));
        return days.map((day) => `${year}-${month.padStart(2, '0')}-${day}`);
      });
    });
  }
  const inNewYork = (first, rule, end, ...more) =>
    events(
      [vevent(`DTSTART;TZID=America/New_York:${first}T090000`, 'DURATION:PT1M', `RRULE:${rule}`, ...more)],
      { start: '1996-01-01T00:00Z', end },
      'America/New_York',
    ).map(({ start }) => start.slice(0, 16));

  const JANUARIES = '1998 1:1-31 1999 1:1-31 2000 1:1-31';
  const FIVE_WEEKS = '1997 9:2,4,9,11,16,18,23,25,30 10:2';
  test.each([
    ['DAILY;COUNT=10', '1997 9:2-11'],
    ['DAILY;UNTIL=19971224T000000Z', '1997 9:2-30 10:1-31 11:1-30 12:1-23'],
    [
      'DAILY;INTERVAL=2',
      '1997 9:2,4,6,8,10,12,14,16,18,20,22,24,26,28,30 10:2,4,6,8,10,12,14,16,18,20,22,24,26,28,30 11:1',
    ],
    ['DAILY;INTERVAL=10;COUNT=5', '1997 9:2,12,22 10:2,12'],
    ['YEARLY;UNTIL=20000131T140000Z;BYMONTH=1;BYDAY=SU,MO,TU,WE,TH,FR,SA', JANUARIES],
    ['DAILY;UNTIL=20000131T140000Z;BYMONTH=1', JANUARIES],
    ['WEEKLY;COUNT=10', '1997 9:2,9,16,23,30 10:7,14,21,28 11:4'],
    ['WEEKLY;UNTIL=19971224T000000Z', '1997 9:2,9,16,23,30 10:7,14,21,28 11:4,11,18,25 12:2,9,16,23'],
    ['WEEKLY;INTERVAL=2;WKST=SU', '1997 9:2,16,30 10:14,28 11:11,25 12:9,23 1998 1:6,20 2:3,17'],
    ['WEEKLY;UNTIL=19971007T000000Z;WKST=SU;BYDAY=TU,TH', FIVE_WEEKS],
    ['WEEKLY;COUNT=10;WKST=SU;BYDAY=TU,TH', FIVE_WEEKS],
    [
      'WEEKLY;INTERVAL=2;UNTIL=19971224T000000Z;WKST=SU;BYDAY=MO,WE,FR',
      '1997 9:1,3,5,15,17,19,29 10:1,3,13,15,17,27,29,31 11:10,12,14,24,26,28 12:8,10,12,22',
    ],
    ['WEEKLY;INTERVAL=2;COUNT=8;WKST=SU;BYDAY=TU,TH', '1997 9:2,4,16,18,30 10:2,14,16'],
    ['MONTHLY;COUNT=10;BYDAY=1FR', '1997 9:5 10:3 11:7 12:5 1998 1:2 2:6 3:6 4:3 5:1 6:5'],
    ['MONTHLY;UNTIL=19971224T000000Z;BYDAY=1FR', '1997 9:5 10:3 11:7 12:5'],
    ['MONTHLY;INTERVAL=2;COUNT=10;BYDAY=1SU,-1SU', '1997 9:7,28 11:2,30 1998 1:4,25 3:1,29 5:3,31'],
    ['MONTHLY;COUNT=6;BYDAY=-2MO', '1997 9:22 10:20 11:17 12:22 1998 1:19 2:16'],
    ['MONTHLY;BYMONTHDAY=-3', '1997 9:28 10:29 11:28 12:29 1998 1:29 2:26'],
    ['MONTHLY;COUNT=10;BYMONTHDAY=2,15', '1997 9:2,15 10:2,15 11:2,15 12:2,15 1998 1:2,15'],
    ['MONTHLY;COUNT=10;BYMONTHDAY=1,-1', '1997 9:30 10:1,31 11:1,30 12:1,31 1998 1:1,31 2:1'],
    ['MONTHLY;INTERVAL=18;COUNT=10;BYMONTHDAY=10,11,12,13,14,15', '1997 9:10-15 1999 3:10-13'],
    ['MONTHLY;INTERVAL=2;BYDAY=TU', '1997 9:2,9,16,23,30 11:4,11,18,25 1998 1:6,13,20,27 3:3,10,17,24,31'],
    ['YEARLY;COUNT=10;BYMONTH=6,7', '1997 6:10 7:10 1998 6:10 7:10 1999 6:10 7:10 2000 6:10 7:10 2001 6:10 7:10'],
    [
      'YEARLY;INTERVAL=2;COUNT=10;BYMONTH=1,2,3',
      '1997 3:10 1999 1:10 2:10 3:10 2001 1:10 2:10 3:10 2003 1:10 2:10 3:10',
    ],
    [
      'YEARLY;INTERVAL=3;COUNT=10;BYYEARDAY=1,100,200',
      '1997 1:1 4:10 7:19 2000 1:1 4:9 7:18 2003 1:1 4:10 7:19 2006 1:1',
    ],
    ['YEARLY;BYDAY=20MO', '1997 5:19 1998 5:18 1999 5:17'],
    ['YEARLY;BYWEEKNO=20;BYDAY=MO', '1997 5:12 1998 5:11 1999 5:17'],
    ['YEARLY;BYMONTH=3;BYDAY=TH', '1997 3:13,20,27 1998 3:5,12,19,26 1999 3:4,11,18,25'],
    [
      'YEARLY;BYDAY=TH;BYMONTH=6,7,8',
      '1997 6:5,12,19,26 7:3,10,17,24,31 8:7,14,21,28 1998 6:4,11,18,25 7:2,9,16,23,30 8:6,13,20,27 1999 6:3,10,17,24 7:1,8,15,22,29 8:5,12,19,26',
    ],
    ['MONTHLY;BYDAY=FR;BYMONTHDAY=13', '1998 2:13 3:13 11:13 1999 8:13 2000 10:13', '19970902'],
    ['MONTHLY;BYDAY=SA;BYMONTHDAY=7,8,9,10,11,12,13', '1997 9:13 10:11 11:8 12:13 1998 1:10 2:7 3:7 4:11 5:9 6:13'],
    ['YEARLY;INTERVAL=4;BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8', '1996 11:5 2000 11:7 2004 11:2'],
    ['MONTHLY;COUNT=3;BYDAY=TU,WE,TH;BYSETPOS=3', '1997 9:4 10:7 11:6'],
    ['MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2', '1997 9:29 10:30 11:27 12:30 1998 1:29 2:26 3:30'],
    ['WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=MO', '1997 8:5,10,19,24'],
    ['WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=SU', '1997 8:5,17,19,31'],
    ['MONTHLY;BYMONTHDAY=15,30;COUNT=5', '2007 1:15,30 2:15 3:15,30'],
  ])('%s', (rule, text, excludedStart = undefined) => {
    const days = daysIn(text);
    const end = /COUNT|UNTIL/.test(rule) ? '2010-01-01T00:00Z' : `${days.at(-1)}T23:00Z`;
    const exception = excludedStart ? [`EXDATE;TZID=America/New_York:${excludedStart}T090000`] : [];
    const first = excludedStart ?? days[0].replaceAll('-', '');
    expect(inNewYork(first, `FREQ=${rule}`, end, ...exception)).toEqual(days.map((day) => `${day}T09:00`));
  });

  const officeHours = '09 10 11 12 13 14 15 16'
    .split(' ')
    .flatMap((hour) => [`${hour}:00`, `${hour}:20`, `${hour}:40`]);
  test.each([
    // With the UNTIL of erratum 3883.
    ['HOURLY;INTERVAL=3;UNTIL=19970902T210000Z', ['02'], ['09:00', '12:00', '15:00']],
    ['MINUTELY;INTERVAL=15;COUNT=6', ['02'], ['09:00', '09:15', '09:30', '09:45', '10:00', '10:15']],
    ['MINUTELY;INTERVAL=90;COUNT=4', ['02'], ['09:00', '10:30', '12:00', '13:30']],
    ['DAILY;BYHOUR=9,10,11,12,13,14,15,16;BYMINUTE=0,20,40', ['02', '03'], officeHours],
    ['MINUTELY;INTERVAL=20;BYHOUR=9,10,11,12,13,14,15,16', ['02', '03'], officeHours],
  ])('%s', (rule, days, times) =>
    expect(inNewYork('19970902', `FREQ=${rule}`, '1997-09-04T04:00Z')).toEqual(
      days.flatMap((day) => times.map((time) => `1997-09-${day}T${time}`)),
    ),
  );
});

test.each([
  [
    ['DTSTART:20270517T080000Z', 'RRULE:FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO'],
    ['05-17T10:00', '05-15T10:00'],
  ],
  [['DTSTART:20260228T100000Z', 'RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30'], []],
  [
    ['DTSTART:20270302T100000Z', 'RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=2;'],
    ['03-02T11:00', '03-08T11:00'],
  ],
  [['DTSTART:20270301T100000Z', 'RRULE:UNTIL=20270302;FREQ=DAILY', 'EXDATE;VALUE=DATE:20270301'], ['03-02T11:00']],
  [
    ['DTSTART:20270305T100000Z', 'RRULE:FREQ=DAILY;COUNT=4', 'EXRULE:FREQ=WEEKLY;BYDAY=SA,SU'],
    ['03-05T11:00', '03-08T11:00'],
  ],
  [['DTSTART;VALUE=DATE:20230916', 'RRULE:RSCALE=HEBREW;FREQ=YEARLY'], ['10-02']],
  [
    ['DTSTART;VALUE=DATE:20270608', 'RRULE:FREQ=DAILY;UNTIL=20270608T230000Z'],
    ['06-08', '06-09'],
  ],
  [
    ['DTSTART;VALUE=DATE:20270608', 'RRULE:FREQ=DAILY;UNTIL=20270609T235959Z'],
    ['06-08', '06-09'],
  ],
  [['DTSTART;VALUE=DATE:20270608', 'RRULE:FREQ=DAILY;COUNT=2', 'EXDATE:20270607T230000Z'], ['06-09']],
  [['DTSTART:20270608'], ['06-08']],
  [['DTSTART;TZID=Europe/Berlin:20270328T023000'], ['03-28T03:30']],
])('%j starts at %j', (lines, expected) => expect(starts([vevent(...lines)])).toEqual(expected));

test.each([
  [['DTSTART;TZID=Europe/Berlin:20270327T120000', 'DURATION:P1D'], '2027-03-28T12:00:00+02:00'],
  [['DTSTART:20200101T100000Z', 'RDATE;VALUE=PERIOD:20270302T100000Z/PT3H'], '2027-03-02T14:00:00+01:00'],
  [['DTSTART:20260101T100000Z', 'DURATION:P60W'], '2027-02-25T11:00:00+01:00'],
  [['DTSTART;VALUE=DATE:20261201', 'DTEND;VALUE=DATE:20261225', 'RRULE:FREQ=WEEKLY;UNTIL=20261215'], '2027-01-07'],
])('%j ends at %s', (lines, end) => expect(events([vevent(...lines)]).map((each) => each.end)).toEqual([end]));

describe('an override replaces its occurrence', () => {
  const allDay = vevent('DTSTART;VALUE=DATE:20270603', 'RRULE:FREQ=WEEKLY;COUNT=3');
  test.each([
    ';TZID=GMT Standard Time:20270610T000000',
    ':20270609T230000Z',
    ':20270610T070000Z',
    ':20270610T000000',
    ';VALUE=DATE:20270610',
  ])('in an all-day series, by RECURRENCE-ID%s', (id) => {
    for (const zone of ['Europe/Berlin', 'America/Los_Angeles', 'Pacific/Auckland'])
      expect(starts([allDay, vevent(`RECURRENCE-ID${id}`, 'DTSTART;VALUE=DATE:20270611')], YEAR, zone)).toEqual([
        '06-03',
        '06-11',
        '06-17',
      ]);
  });

  const timed = vevent('DTSTART;TZID=America/New_York:20270603T090000', 'RRULE:FREQ=WEEKLY;COUNT=2');
  test.each([':20270610T130000Z', ':20270610T090000', ';VALUE=DATE:20270610', ';TZID=Europe/London:20270610T140000'])(
    'in a timed series, by RECURRENCE-ID%s',
    (id) =>
      expect(starts([timed, vevent(`RECURRENCE-ID${id}`, 'DTSTART:20270611T130000Z')])).toEqual([
        '06-03T15:00',
        '06-11T15:00',
      ]),
  );

  test('and with RANGE=THISANDFUTURE all later ones, on the wall clock, up to the next such', () => {
    const from = (day, title, start) =>
      vevent(
        `SUMMARY:${title}`,
        `RECURRENCE-ID;RANGE=THISANDFUTURE:2027${day}T090000`,
        `DTSTART:${start}`,
        'DURATION:PT2H',
      );
    const file = [
      vevent('SUMMARY:A', 'DTSTART;TZID=Europe/Berlin:20270316T090000', 'RRULE:FREQ=WEEKLY;COUNT=5'),
      from('0406', 'C', '20270606T100000Z'),
      from('0323', 'B', '20270324T100000Z'),
    ];
    expect(events(file).map(({ title, end }) => `${title} ${end.slice(5, 13)}`)).toEqual([
      'A 03-16T09',
      'B 03-24T13',
      'B 03-31T13',
      'C 06-06T14',
      'C 06-13T14',
    ]);
    expect(starts(file, { start: '2027-06-13T00:00Z', end: '2027-06-14T00:00Z' })).toEqual(['06-13T12:00']);
  });
});

const observance = (kind, from, to, rule) => [
  `BEGIN:${kind}`,
  'DTSTART:16010101T020000',
  `TZOFFSETFROM:${from}`,
  `TZOFFSETTO:${to}`,
  `RRULE:${rule}`,
  `END:${kind}`,
];
const custom = (...parts) => ['BEGIN:VTIMEZONE', 'TZID:Custom', ...parts.flat(), 'END:VTIMEZONE'];

test.each([
  ['Pacific Standard Time', '18:00'],
  ['W. Europe Standard Time', '09:00'],
  ['CET', '09:00'],
  ['Japan', '02:00'],
  ['/mozilla.org/20050126_1/America/New_York', '15:00'],
  ['Custom', '15:00'],
  ['"GMT+05:30"', '05:30'],
  ['"UTC-03:00"', '14:00'],
  ['"(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna"', '09:00'],
  ['"(GMT) Dublin, Edinburgh, Lisbon, London"', '10:00'],
])('nine in July in the zone %s is %s in Berlin', (tzid, clock) => {
  const zone = custom(
    observance('STANDARD', '-0400', '-0500', 'FREQ=YEARLY;BYDAY=1SU;BYMONTH=11'),
    observance('DAYLIGHT', '-0500', '-0400', 'FREQ=YEARLY;BYDAY=2SU;BYMONTH=3'),
  );
  expect(starts([zone, vevent(`DTSTART;TZID=${tzid}:20270701T090000`)])).toEqual([`07-01T${clock}`]);
});

describe('an event that cannot be read', () => {
  const LATER = { start: '2029-01-01T00:00Z', end: '2029-02-01T00:00Z' };
  test.each([
    [['DTSTART;TZID=Nowhere:20270302T100000'], 'is not defined', 0],
    [['DTSTART;TZID=GMT+5:20270302T100000'], 'is not defined', 0],
    [['DTSTART;TZID="(UTC+02:00) Athens, Bucharest, Istanbul":20270302T100000'], 'is not defined', 0],
    [['DTSTART;TZID="(UTC+02:00) Cairo, Athens":20270402T100000'], 'is not defined', 0],
    [['DTSTART;TZID="(UTC-05:00) Eastern Time":20270302T100000'], 'is not defined', 0],
    [['DTSTART;TZID=BST:20270302T100000'], 'is not defined', 0],
    [['DTSTART;TZID=Custom:20270302T100000'], 'repeats too often', 0],
    [['DTSTART:20270302T100000Z', 'a line with no colon'], 'invalid line', 0],
    [['DTSTART:20270302T100000Z', 'RRULE:FREQ=DAILY;INTERVAL=2;BYDAY=XX;UNTIL=20270401'], 'BYDAY', 0],
    [['DTSTART:20270230T100000Z'], 'is not a time', 0],
    [['DTSTART:20270302T100000Z', 'RRULE:FREQ=SECONDLY'], 'repeats too often', 1],
    [['DTSTART:soon'], 'is not a time', 1],
    [['DURATION:PT1H'], 'no start', 1],
  ])('%j is named wherever it may fall', (lines, why, later) => {
    const file = [custom(observance('STANDARD', '+0100', '+0100', 'FREQ=SECONDLY')), vevent('SUMMARY:Odd', ...lines)];
    expect(read(file)).toEqual({
      events: [],
      unreadable: [{ id: 'a.ics', title: 'Odd', problem: expect.stringContaining(why) }],
    });
    expect(read(file, LATER).unreadable).toHaveLength(later);
  });

  test('is not a task', () =>
    expect(read([['BEGIN:VTODO', 'no colon', 'END:VTODO']])).toEqual({ events: [], unreadable: [] }));
});

const ZOOM = 'https://us02web.zoom.us/j/123?pwd=aB.1';
test.each([
  [
    [`CONFERENCE;VALUE=URI:tel:+1555`, 'CONFERENCE;VALUE=URI:https://talk.example.test/a'],
    'https://talk.example.test/a',
  ],
  [['X-GOOGLE-CONFERENCE:https://meet.google.com/abc-defg-hij'], 'https://meet.google.com/abc-defg-hij'],
  [['X-MICROSOFT-SKYPETEAMSMEETINGURL:https://teams.microsoft.com/l/1'], 'https://teams.microsoft.com/l/1'],
  [[`DESCRIPTION:${'See https://example.test/agenda. '.repeat(30)}\\nJoin<${ZOOM}>`, 'URL:https://example.test'], ZOOM],
  [[`LOCATION:Room 1 (or ${ZOOM}).`], ZOOM],
  [['URL:https://example.test/room'], 'https://example.test/room'],
  [['DESCRIPTION:https://zoom.us.example.test/j/1', 'URL:javascript:alert(1)'], undefined],
])('the meeting link of %j', (lines, link) =>
  expect(events([vevent('DTSTART:20270302T100000Z', ...lines)])[0].link).toBe(link),
);

test.each([
  ['ATTENDEE;PARTSTAT=DELEGATED:MAILTO:Dana@example.test', { response: 'declined', free: true }],
  ['ATTENDEE;EMAIL=dana@example.test;PARTSTAT=TENTATIVE:/123/principal/', { response: 'tentative', free: undefined }],
  ['ATTENDEE:mailto:team@example.test', { response: undefined, free: undefined }],
])("someone else's meeting with %s", (line, expected) => {
  const [{ response, free }] = events([
    vevent('DTSTART:20270302T100000Z', 'DURATION:PT1H', 'ORGANIZER:mailto:ann@example.test', line),
  ]);
  expect({ response, free }).toEqual(expected);
});
