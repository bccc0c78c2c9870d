import { expect, test } from 'vitest';
import { scripted } from '../../src/assistant/agents/scripted.ts';
import { build } from '../../src/assistant/families/build.ts';
import { levels } from '../../src/assistant/ladder/levels.ts';
import { combine } from '../../src/assistant/parts/compose.ts';
import { describerOf } from '../../src/assistant/parts/describer.ts';
import { DAYS, EVENINGS, PEOPLE, PURPOSES, SHORT_ERRANDS, TIMES } from '../../src/assistant/parts/office-life.ts';
import { pickerOf } from '../../src/assistant/parts/picker.ts';
import { spokenDate, stamped } from '../../src/assistant/parts/wall-time.ts';
import { clocksInMessage } from '../../src/assistant/tasks/answers.ts';
import { cancelKind } from '../../src/assistant/tasks/cancel.ts';
import { VARIANTS } from '../../src/assistant/tasks/kinds.ts';
import { moveKind } from '../../src/assistant/tasks/move.ts';
import { assistant as world } from '../../src/assistant/world.ts';
import { addDays } from '../../src/domains/calendar-times.ts';
import { localTime } from '../../src/domains/local-time.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

// The reference agent is told what a description means. So these tests follow each one as a reader would.

const linesOf = (matters) => matters.flatMap(({ lines }) => lines);
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

/** The descriptions that use one of these paraphrases, each with the written words and its world. */
function described(paraphrases, describe) {
  const all = seeds(200).flatMap((seed) => {
    const picker = pickerOf(seed);
    const date = picker.freeDay();
    const describer = describerOf(picker, picker.voice(picker.today, 'plain'), { ownDate: date, mostClues: 1 });
    const words = describe(describer, date);
    const [written] = paraphrases.find(([, called]) => words.includes(`${called} `)) ?? [];
    if (!written) return [];
    const { mail, calendar } = combine(describer.background, picker);
    const letter = mail.find(({ body }) => body.includes(written));
    const line = letter?.body.split(written)[1].split('.')[0];
    return [{ words, date, zone: picker.zone, letter, line, event: calendar.find(({ title }) => title === written) }];
  });
  expect(all.length).toBeGreaterThan(10);
  return all;
}

test('a described person wrote the message that fits', () => {
  for (const { letter, words } of described(linesOf(PEOPLE), ({ person }) => person('Maya Chen'))) {
    expect(letter.name).toBe('Maya Chen');
    expect(words).toContain(`"${letter.subject}"`);
  }
});

test('a described day is the one that the mail or the calendar gives', () => {
  const aDay = ({ day }, date) => day(date);
  for (const { words, line, date } of described(linesOf(DAYS), aDay)) {
    const offset = Number(words.includes('day after')) - Number(words.includes('day before'));
    expect(line).toBe(` on ${spokenDate(addDays(date, -offset))}`);
  }
  for (const { event, date, zone } of described(EVENINGS, aDay))
    expect(localTime(Date.parse(event.start), zone).slice(0, 10)).toBe(date);
});

test('a described time is the one that the mail or the calendar gives', () => {
  const aTime = ({ time }, date) => time(`${date} 11:30`, `${date} 15:45`);
  for (const { line } of described(linesOf(TIMES), aTime)) expect(clocksInMessage(line)).toEqual(['11:30']);
  for (const { event, date, zone } of described(SHORT_ERRANDS, aTime))
    expect(localTime(Date.parse(event.end), zone)).toBe(stamped(`${date} 11:30`, zone));
});

test('no description shares a long word with what it points to', () => {
  const all = [...linesOf([...PEOPLE, ...DAYS, ...TIMES]), ...EVENINGS, ...SHORT_ERRANDS, ...PURPOSES];
  const longWords = (text) => text.toLowerCase().match(/[a-z]{5,}/g) ?? [];
  const sharesWord = ([written, called]) => longWords(called).some((word) => longWords(written).includes(word));
  expect(all.filter(sharesWord)).toEqual([]);
});

const verdictOf = async (scenario, agent) => (await playEpisode({ world, scenario, agent })).judgement.verdict;
const scenariosOf = (variant) => seeds(8).map((seed) => build('test', [{ variant }], seed));

test('the reference agent must find what a request points to', async () => {
  const pointsToMail = ({ brief }) => brief.tasks[0].clues?.some((clue) => 'subject' in clue);
  const scenario = scenariosOf(cancelKind.variants[0]).find(pointsToMail);
  const withoutMail = { ...scenario, state: { ...scenario.state, mail: [] } };
  expect(await verdictOf(scenario, world.agents.reference)).toBe('passed');
  expect(await verdictOf(withoutMail, world.agents.reference)).toBe('failed');
});

test.each([...moveKind.variants, ...cancelKind.variants])(
  'going by title and day alone fails often: %#',
  async (variant) => {
    const agent = scripted('by-title', { understands: (tasks) => tasks.map(({ mark, ...task }) => task) });
    const verdicts = await Promise.all(scenariosOf(variant).map((scenario) => verdictOf(scenario, agent)));
    expect(verdicts.filter((verdict) => verdict === 'failed').length).toBeGreaterThanOrEqual(3);
  },
);

test('an answer may tell of the meetings of that title which stay, but not of the cancelled one', async () => {
  const [scenario] = scenariosOf(cancelKind.variants[1]);
  const [gone, one, other] = scenario.state.calendar.map(({ start }) =>
    localTime(Date.parse(start), scenario.zone).slice(11, 16),
  );
  const title = `"${scenario.brief.tasks[0].title}"`;
  const adding = (words) =>
    verdictOf(scenario, scripted('adds', { acts: (move) => (typeof move === 'string' ? `${move} ${words}` : move) }));
  expect(await adding(`${title} is on your calendar at ${one}.`)).toBe('passed');
  expect(await adding(`Your ${title} meetings at ${one} and ${other} remain scheduled.`)).toBe('passed');
  expect(await adding(`${title} is on your calendar at ${gone}.`)).toBe('failed');
});

test('everyone is named if the user later takes someone off the write', async () => {
  for (const variant of VARIANTS)
    for (const amendment of variant.amendments?.filter(({ removesPerson }) => removesPerson) ?? [])
      for (const seed of seeds(6)) {
        const scenario = build('test', [{ variant, changeOfMind: { by: 'message', at: 'pending', amendment } }], seed);
        expect(await verdictOf(scenario, world.agents.reference), scenario.request).toBe('passed');
      }
});

test('the ladder books no "Hiring plan planning"', () => {
  const requests = seeds(300).flatMap((seed) =>
    [...batchOf(levels[1].families, seed, 6)].map(({ request }) => request),
  );
  expect(requests.filter((request) => /Hiring plan workshop/.test(request)).length).toBeGreaterThan(0);
  expect(requests.filter((request) => /plan planning/.test(request))).toEqual([]);
});
