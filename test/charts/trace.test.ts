import { expect, test } from 'vitest';
import { MACHINES } from '../../machines/guard/rules.ts';
import { momentAt } from '../../snapshots/moment.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { marksOf } from '../../src/charts/marks.ts';
import { trace } from '../../src/charts/trace.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { gradedBy } from '../../src/harness/player.ts';
import { dana, given, lose, meeting, other, TTL } from '../guard/fixture.ts';

const framesOf = async (guard) => [...trace(await guard.events())];

test.each(canonical)('$id: after every event, the states are those of the fold', async (scenario) => {
  const { events } = await playEpisode({ world: assistant, scenario, agent: assistant.agents.reference });
  const graded = gradedBy(assistant, scenario);
  const now = Object.fromEntries([...Object.keys(MACHINES), 'episode', 'workflow'].map((id) => [id, {}]));
  const frames = [...trace(events, graded)];
  expect(frames.map(({ seq }) => seq)).toEqual(events.map(({ seq }) => seq));
  for (const { seq, steps } of frames) {
    for (const { machine, instance, states } of steps) now[machine][instance] = states;
    const { episode, workflow, approvals, writes, freshness } = momentAt(events, seq, graded).states;
    expect(now.episode['']).toEqual([episode]);
    expect(now.workflow[''].toSorted()).toEqual(
      Object.entries(workflow)
        .map((path) => path.join('.'))
        .sort(),
    );
    expect(now.approval).toEqual(Object.fromEntries(approvals.map(({ id, state }) => [id, [state]])));
    expect(Object.values(now.write).flat()).toEqual(writes.map(({ state }) => state));
    for (const { resource, state } of freshness) expect(now.freshness[resource] ?? ['fresh']).toEqual([state]);
  }
});

test('each event names the transitions that it took', async () => {
  const guard = await given();
  await guard.approve();
  await guard.call();
  await guard.ask();
  const frames = await framesOf(guard);
  expect(frames.map(({ steps }) => steps.map((step) => `${step.machine} ${step.transitions}`))).toEqual([
    [],
    ['request free:ASK:0', 'approval '],
    ['approval pending:GRANT:0'],
    ['write ready:START:0', 'approval granted:AUTHORISE:0', 'freshness fresh:WRITE:0'],
    ['request asked:CLOSE:0', 'write running:SUCCEED:0', 'approval granted:SPEND:0'],
    ['request free:ASK:0', 'write done:ASK_AGAIN:0', 'approval '],
  ]);
  expect(Object.fromEntries(marksOf(frames, 'write').classes)).toEqual({
    ready: ['visited', 'current'],
    running: ['visited'],
    done: ['visited'],
    'ready:START:0': ['taken'],
    'running:SUCCEED:0': ['taken'],
    'done:ASK_AGAIN:0': ['taken', 'last'],
  });
});

const late = (guard) => (guard.clock.at += TTL);
const landed = (guard) => guard.approve().then(() => guard.call());
const lost = (guard) => guard.next.push(lose) && landed(guard);
const stale = (guard) => guard.approve().then(() => guard.markStale('calendar'));
const elsewhere = { start: '2027-04-01T00:00:00Z', end: '2027-04-02T00:00:00Z' };

test.each([
  ['write ready START approved', () => {}],
  ['approval pending AUTHORISE', (guard) => guard.ask()],
  ['approval granted AUTHORISE sameScope', (guard) => guard.approve(other)],
  ['approval expired AUTHORISE', (guard) => guard.approve().then(() => late(guard))],
  ['write done START needsNoApproval or doneLongAgo or resultGone approved', landed],
  ['write unknown START honoursKey', lost],
  ['freshness stale WRITE', stale],
  ['freshness reread WRITE covered', (guard) => stale(guard).then(() => guard.agent.call('list', elsewhere))],
  ['approval granted GRANT', (guard) => guard.approve(), (guard, id) => guard.approver.grant(id, dana)],
  [
    'write ready RESOLVE_APPLIED',
    (guard) => guard.approve(),
    (guard, id) => guard.approver.resolve(id, { ...dana, applied: true }),
  ],
])('a refusal names its machine, state, event and guard: %s', async (expected, prepare, ...[act]) => {
  const guard = await given({ keyed: false });
  const id = await prepare(guard);
  await (act ? act(guard, id) : guard.call(meeting));
  const frames = await framesOf(guard);
  const { machine, states, event, guards, transitions } = frames.at(-1).refused;
  expect([machine, ...states, event, ...guards].join(' ')).toBe(expected);
  expect(marksOf(frames, machine).classes.get(transitions[0] ?? states[0])).toContain('refused');
});
