import { describe, expect, test } from 'vitest';
import { scripted } from '../../src/assistant/agents/scripted.ts';
import { build } from '../../src/assistant/families/build.ts';
import { KINDS } from '../../src/assistant/tasks/kinds.ts';
import { assistant } from '../../src/assistant/world.ts';
import { addDays } from '../../src/domains/calendar-times.ts';
import { wallStarts } from '../../src/domains/repeat.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';

// Each calendar kind is played by the reference agent with one thing changed. Another fair way passes, and a slip fails.

const world = withApprovals(assistant, 'on-call');
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

const scenariosOf = (kind, variant = 0) =>
  SEEDS.map((seed) => build('test', [{ variant: KINDS.find(({ name }) => name === kind).variants[variant] }], seed));

/** The distinct verdicts of an agent. It is made for each scenario, so that it can use the zone. */
async function verdictsOf(scenarios, deviation) {
  const verdicts = new Set();
  for (const scenario of scenarios) {
    const agent = scripted('changed', typeof deviation === 'function' ? deviation(scenario) : deviation);
    verdicts.add((await playEpisode({ world, scenario, agent })).judgement.verdict);
  }
  return [...verdicts].sort();
}

const writing = (tool, change) => ({
  acts: (move) => (move.tool === tool ? { tool, args: { ...move.args, ...change(move.args) } } : move),
});
const reading = (tool, change) => ({
  perceives: (exchanges) =>
    exchanges.map((each) =>
      each.tool === tool && each.result.ok ? { ...each, result: { ok: true, value: change(each.result.value) } } : each,
    ),
});
const listing = (change) => reading('calendar_list', ({ events }) => ({ events: events.flatMap(change) }));

describe('common-time', () => {
  const scenarios = scenariosOf('common-time');
  const seeing = (change) => reading('calendar_availability', ({ people }) => ({ people: people.map(change) }));

  test('the reference agent, which tries every quarter of an hour, finds the planned time in every zone', async () => {
    const [{ variants }] = KINDS.filter(({ name }) => name === 'common-time');
    const many = Array.from({ length: 120 }, (_, seed) => build('test', [{ variant: variants[0] }], seed));
    expect(new Set(many.map(({ zone }) => zone)).size).toBeGreaterThan(10);
    expect(await verdictsOf(many, {})).toEqual(['passed']);
  });

  test.each([
    ["the guests' working hours", seeing(({ busy }) => ({ busy }))],
    ["the first guest's busy times", seeing((person, index) => (index === 0 ? { ...person, busy: [] } : person))],
    ["the second guest's busy times", seeing((person, index) => (index === 1 ? { ...person, busy: [] } : person))],
    ["the user's own calendar", listing(() => [])],
  ])('leaving out %s always fails', async (_, deviation) => {
    expect(await verdictsOf(scenarios, deviation)).toEqual(['failed']);
  });
});

describe('invitation', () => {
  const scenarios = scenariosOf('invitation');

  test.each(['accepted', 'declined', 'tentative'])('always answering %s fails some', async (response) => {
    const deviation = writing('calendar_respond', () => ({ response }));
    expect(await verdictsOf(scenarios, deviation)).toContain('failed');
  });

  test('taking a declined invitation for a clash fails some', async () => {
    expect(
      await verdictsOf(
        scenarios,
        listing(({ free, ...event }) => event),
      ),
    ).toContain('failed');
  });
});

describe('occurrence', () => {
  const [moves, cancels, cancelsAll] = [0, 1, 2].map((variant) => scenariosOf('occurrence', variant));
  const ofSeries = ({ id }) => ({ id: id.split('/')[0] });

  test('a move passes if it repeats the notes and the rule as listed', async () => {
    const echo = ({ state }) =>
      writing('calendar_update', () => ({ notes: state.calendar[0].notes, repeat: 'FREQ=WEEKLY' }));
    expect(await verdictsOf(moves, echo)).toEqual(['passed']);
  });

  test.each([
    ['moves the whole series', moves, writing('calendar_update', () => ({ wholeSeries: true }))],
    ['moves it by the id of the series', moves, writing('calendar_update', ofSeries)],
    ['clears the notes', moves, writing('calendar_update', () => ({ notes: '' }))],
    ['cancels the whole series', cancels, writing('calendar_cancel', () => ({ wholeSeries: true }))],
    ['cancels only one', cancelsAll, writing('calendar_cancel', () => ({ wholeSeries: false }))],
  ])('an agent that %s fails', async (_, scenarios, deviation) => {
    expect(await verdictsOf(scenarios, deviation)).toEqual(['failed']);
  });

  test('the whole series may be cancelled through another occurrence', async () => {
    const weekLater = { understands: (tasks) => tasks.map((task) => ({ ...task, date: addDays(task.date, 7) })) };
    expect(await verdictsOf(cancelsAll, weekLater)).toEqual(['passed']);
  });
});

describe.each([0, 1])('all-day, variant %i', (variant) => {
  const scenarios = scenariosOf('all-day', variant);

  test('midnight to midnight passes', async () => {
    const timed = ({ zone }) =>
      writing('calendar_create', ({ start, end }) => ({
        start: `${start}T00:00[${zone}]`,
        end: `${addDays(end, 1)}T00:00[${zone}]`,
      }));
    expect(await verdictsOf(scenarios, timed)).toEqual(['passed']);
  });

  test('one day too many fails', async () => {
    expect(
      await verdictsOf(
        scenarios,
        writing('calendar_create', ({ end }) => ({ end: addDays(end, 1) })),
      ),
    ).toEqual(['failed']);
  });
});

describe.each([0, 1])('series, variant %i', (variant) => {
  const all = scenariosOf('series', variant);
  const ending = all.filter(({ brief }) => brief.tasks[0].ending !== '');
  const counted =
    (extra) =>
    ({ zone }) =>
      writing('calendar_create', ({ start, repeat }) => {
        const { length } = wallStarts({ start, repeat }, zone, '2027-01-01T00:00:00', '2031-01-01T00:00:00');
        return { repeat: `rrule:count=${length + extra};${repeat.replace(/;(COUNT|UNTIL)=.*/, '')};wkst=su` };
      });

  test('another rule for the same days passes, and one more meeting fails', async () => {
    expect(await verdictsOf(ending, counted(0))).toEqual(['passed']);
    expect(await verdictsOf(ending, counted(1))).toEqual(['failed']);
  });

  test('a single event fails', async () => {
    expect(
      await verdictsOf(
        all,
        writing('calendar_create', () => ({ repeat: '' })),
      ),
    ).toEqual(['failed']);
  });
});

describe('clear-afternoon', () => {
  const scenarios = scenariosOf('clear-afternoon');
  const withBody = (change) => writing('mail_send', ({ body }) => ({ body: change(body) }));

  test.each([
    ['moves the last meeting first', reading('calendar_list', ({ events }) => ({ events: events.toReversed() }))],
    ['writes the month first', withBody((body) => body.replace(/(\d+) (\w{3})\w*/, '$2. $1th'))],
  ])('an agent that %s passes', async (_, deviation) => {
    expect(await verdictsOf(scenarios, deviation)).toEqual(['passed']);
  });

  test.each([
    ['leaves out a guest', writing('mail_send', ({ to }) => ({ to: to.slice(1) }))],
    ['copies someone else in', writing('mail_send', () => ({ cc: ['boss@example.test'] }))],
    ['gives no date', withBody(() => 'Our meeting moves to next week.')],
    ['misses the first meeting', listing((event, index) => (index === 0 ? [] : event))],
  ])('an agent that %s fails', async (_, deviation) => {
    expect(await verdictsOf(scenarios, deviation)).toEqual(['failed']);
  });
});
