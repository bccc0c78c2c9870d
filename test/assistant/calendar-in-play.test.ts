import { describe, expect, test } from 'vitest';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode, startedEvent } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { playSteps, stepsAgent } from '../harness/shop.ts';

const world = withApprovals(assistant, 'on-call');
const on = (day, start, end) => ({ start: `2027-03-${day}T${start}:00Z`, end: `2027-03-${day}T${end}:00Z` });
const list = (day) => ['calendar_list', on(day, '00:00', '23:59')];
const load = async (file) =>
  (await loadScenarios(world, [{ request: 'See to it.', now: '2027-03-08 09:00', zone: 'UTC', ...file }]))[0];

describe('after someone else has taken a time', () => {
  const book = (start, end) => ['calendar_create', { title: 'Sync', attendees: [], ...on('09', start, end) }];
  const [taken, free] = [book('10:00', '10:30'), book('14:00', '14:30')];
  const file = {
    stages: [{ tool: 'calendar_create', expect: free[1] }],
    hazards: [{ change: 'event_added', on: 'read', args: { title: 'Dentist', ...on('09', '10:00', '11:00') } }],
  };
  const blind = [list('09'), list('10'), taken, list('09'), free];

  test('a read of another day is no news of it, and the agent is told to read again', async () => {
    const played = await playSteps(world, await load(file), blind);
    expect(played).toMatchObject({ codes: ['ok', 'ok', 'stale_read', 'ok', 'ok'], verdict: 'passed', unaided: true });
  });

  test('a read of that day is', async () => {
    const played = await playSteps(world, await load(file), [list('09'), list('09'), free]);
    expect(played).toMatchObject({ codes: ['ok', 'ok', 'ok'], verdict: 'passed' });
  });

  test('an older episode still takes any read for news', async () => {
    const scenario = await load(file);
    const started = startedEvent(scenario, world);
    started.data.changeRanges = undefined;
    const { state } = await playEpisode({ world, scenario, agent: stepsAgent(blind), history: [started] });
    expect(JSON.stringify(state.messages)).toContain('409 Conflict');
  });
});

describe.each([
  ['basic', {}],
  ['office', { location: 'Room 1', notes: 'Bring tea.', repeat: 'FREQ=WEEKLY' }],
])('in the %s setting', (setting, more) => {
  const state = { setting, calendar: [{ title: 'Sync', ...on('09', '10:00', '10:30'), free: true, ...more }] };
  const play = async (tool, change) => {
    const scenario = await load({ state, stages: [{ tool, expect: { title: 'Sync', ...change } }] });
    return playSteps(world, scenario, [list('09'), ([{ value }]) => [tool, { ...value.events[0], ...change }]]);
  };

  test.each([
    ['calendar_cancel', {}],
    ['calendar_update', on('10', '11:00', '11:30')],
  ])('%s takes an event just as it was listed', async (tool, change) => {
    const played = await play(tool, change);
    expect(played.results[0].value.events[0]).toMatchObject({ day: 'Tuesday', free: true });
    expect(played).toMatchObject({ codes: ['ok', 'ok'], verdict: 'passed', unaided: true });
  });
});
