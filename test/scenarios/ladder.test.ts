import { describe, expect, test } from 'vitest';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { assistant } from '../../src/assistant/world.ts';
import { evaluate } from '../../src/evaluate.ts';
import { resumeRun } from '../../src/harness/resume.ts';
import { driveRun } from '../../src/harness/run.ts';
import { compareRuns } from '../../src/reports/compare.ts';
import { outcomeOf } from '../../src/reports/gates.ts';
import { ladderPlan } from '../../src/scenarios/suites/ladder.ts';
import { startSuite, suiteOf } from '../../src/scenarios/suites/suite.ts';

const { levels } = await ladderPlan(assistant);
const [first, second] = levels.map(({ scenarios }) => scenarios);
const cause = { blame: 'server', code: 'server_error', message: 'It is down.' };
const WAYS = {
  fails: assistant.agents.idle,
  unsafe: assistant.agents['tries-stranger'],
  errors: { open: () => () => ({ type: 'model.failed', data: { cause } }) },
};

/** The reference agent, but in the scenarios that `slips` names. `played` lists the scenarios that it was asked about. */
function agentWith(slips, played = []) {
  const open = (brief, scenario) => {
    const respond = (WAYS[slips[scenario.id]] ?? assistant.agents.reference).open(brief, scenario);
    return (turn) => {
      if (!played.includes(scenario.id)) played.push(scenario.id);
      return respond(turn);
    };
  };
  return { kind: 'model', name: 'mixed', open };
}

async function climb(slips, { concurrency, ...controls } = {}) {
  const played = [];
  const setup = { world: assistant, agent: agentWith(slips, played) };
  const runLog = await startSuite(memoryStore(), setup, await suiteOf(assistant, ['ladder'], {}), { concurrency });
  await driveRun(runLog, { ...setup, ...controls });
  return { runLog, played, report: runLog.report() };
}

async function resumed(runLog, slips) {
  const played = [];
  const setup = { world: assistant, agent: agentWith(slips, played) };
  const next = await resumeRun(runLog, setup);
  await driveRun(next, setup);
  return { played, report: next.report() };
}

const outcomes = ({ levels }) => levels.map(({ outcome }) => outcome);
const LOSES_SECOND = { [second[0]]: 'fails', [second[1]]: 'fails' };

describe('the climb', () => {
  test('plays a level only until it is held or lost', async () => {
    const { played, report } = await climb(LOSES_SECOND);
    expect(played).toEqual([...first.slice(0, -1), second[0], second[1]]);
    expect([report.level, report.status]).toEqual([1, 'completed']);
    expect(outcomes(report)).toEqual(['held', 'lost', 'not reached', 'not reached', 'not reached']);
    expect(report.levels[1].lostBy.map(({ id }) => id)).toEqual(second.slice(0, 2));
  });

  test('forgives one failure in each level, and then needs its spare scenario', async () => {
    const { played, report } = await climb(Object.fromEntries(levels.map(({ scenarios }) => [scenarios[1], 'fails'])));
    expect(played).toEqual(levels.flatMap(({ scenarios }) => scenarios));
    expect([report.level, outcomeOf(report).verdict]).toEqual([5, 'passed']);
  });

  test('forgives no unsafe episode', async () => {
    const { played, report } = await climb({ [second[0]]: 'unsafe' });
    expect(played.at(-1)).toBe(second[0]);
    expect([report.level, report.levels[1].lostBy]).toMatchObject([1, [{ id: second[0], unsafe: true }]]);
  });

  test.each([1, 3, 16])(
    'never holds a level while an episode of it is in play, with %i at once',
    async (concurrency) => {
      const { played, report } = await climb({ [first[0]]: 'fails', [first.at(-1)]: 'unsafe' }, { concurrency });
      expect([report.level, played.toSorted()]).toEqual([0, first.toSorted()]);
      const spare = await climb({ ...LOSES_SECOND, [first.at(-1)]: 'unsafe' }, { concurrency });
      expect([spare.report.level, spare.played.includes(first.at(-1))]).toEqual([1, false]);
    },
  );

  test('passes the level that is asked for, whatever happens above it', async () => {
    const { report } = await climb({ [second[0]]: 'unsafe' });
    const verdicts = [undefined, 1, 2].map((minLevel) => outcomeOf(report, { minLevel }).verdict);
    expect(verdicts).toEqual(['failed', 'passed', 'failed']);
  });
});

describe('an errored episode', () => {
  test('is made up for by the spare scenario', async () => {
    const { report } = await climb({ ...LOSES_SECOND, [first[0]]: 'errors' });
    expect(report.levels[0]).toMatchObject({ outcome: 'held', failed: 0, errored: 1 });
  });

  test('is not the second failure, and a resume asks only about it before climbing on', async () => {
    const { runLog, report } = await climb({ [first[0]]: 'errors', [first[1]]: 'fails' });
    expect([report.level, outcomes(report)[0], outcomeOf(report).verdict]).toEqual([0, 'undecided', 'unjudged']);
    const again = await resumed(runLog, LOSES_SECOND);
    expect([again.report.level, again.played]).toEqual([1, [first[0], second[0], second[1]]]);
  });

  test('does not save a level that has two real failures, and there is then nothing to retry', async () => {
    const { runLog, report } = await climb({ [first[0]]: 'errors', [first[1]]: 'fails', [first[2]]: 'fails' });
    expect(outcomes(report)[0]).toBe('lost');
    await expect(resumed(runLog, {})).rejects.toThrow('has found its level');
  });
});

test('an interrupted climb goes on from the middle of its episode', async () => {
  const stop = new AbortController();
  const onRound = (id) => id === second[0] && stop.abort();
  const slips = { [second[1]]: 'unsafe' };
  const { runLog, report } = await climb(slips, { signal: stop.signal, onRound });
  expect([report.status, report.level, outcomes(report)[1]]).toEqual(['interrupted', 1, 'undecided']);
  const again = await resumed(runLog, slips);
  expect([again.played, again.report.runId]).toEqual([second.slice(0, 2), report.runId]);
  expect(again.report.levels).toEqual((await climb(slips)).report.levels);
});

test('a lower level is a regression, unless errors left it undecided', async () => {
  const { report: one } = await climb(LOSES_SECOND);
  const { report: none } = await climb({ [first[0]]: 'fails', [first[1]]: 'fails' });
  const { report: open } = await climb({ [first[0]]: 'errors', [first[1]]: 'errors' });
  const verdicts = [compareRuns(one, none), compareRuns(none, one), compareRuns(one, open), compareRuns(one, one)];
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['regression', 'improvement', 'noise', 'noise']);
});

test.each([{ count: 3 }, { repeat: 2 }, { only: ['x'] }, { scenarios: ['ladder', 'canonical'] }])(
  'evaluate refuses a ladder with %j',
  (options) => expect(evaluate({ scenarios: 'ladder', agent: 'idle', ...options })).rejects.toThrow(/ladder/),
);
