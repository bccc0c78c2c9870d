import { describe, expect, test } from 'vitest';
import { scripted } from '../../src/assistant/agents/scripted.ts';
import { longWorkflows } from '../../src/assistant/workflows/workflows.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

const scenarios = [...batchOf([longWorkflows], 4, Number(process.env.EACH ?? 4))];
const solved = { verdict: 'passed', unfired: [] };
const DECISIONS = ['approval.granted', 'approval.rejected'];

/** The reference agent, with each of its calls changed by `change`. */
const editing = ({ agents: { reference } }, change) => ({
  ...reference,
  open(brief, scenario) {
    const respond = reference.open(brief, scenario);
    return async (turn) => {
      const reply = await respond(turn);
      return { ...reply, data: { ...reply.data, calls: reply.data.calls.map((call) => change(call, turn)) } };
    };
  },
});

/** Does nothing else while a request is pending. */
const patient = scripted('patient', {
  acts(right, { exchanges, protocol }) {
    const { tool, args, result } = exchanges.at(-1) ?? {};
    if (result?.approval?.state !== 'pending') return right;
    return protocol === 'on-call' ? { tool, args } : { tool: 'approval_wait', args: { id: result.approval.id } };
  },
});

describe.each(['explicit', 'on-call'])('under the %s protocol', (protocol) => {
  const world = withApprovals(assistant, protocol);
  const play = (scenario, agent = world.agents.reference) => playEpisode({ world, scenario, agent });

  test('three approvals are pending at once, and are decided in another order, while mail and calendar change', async () => {
    for (const scenario of scenarios) {
      const { judgement, events } = await play(scenario);
      expect(judgement, scenario.id).toMatchObject({ ...solved, unaided: true });
      const idsOf = (list, ...types) => list.filter(({ type }) => types.includes(type)).map(({ data }) => data.id);
      const firstDecision = events.findIndex(({ type }) => DECISIONS.includes(type));
      const together = idsOf(events.slice(0, firstDecision), 'approval.requested').slice(0, 3);
      const decided = idsOf(events, ...DECISIONS).filter((id) => together.includes(id));
      expect(together, scenario.id).toHaveLength(3);
      expect(decided, scenario.id).not.toEqual(together);
      const changes = scenario.hazards.map(({ change }) => change);
      expect(changes).toEqual(expect.arrayContaining(['event_added', 'mail_arrived']));
    }
  });

  test('the tasks may be done in another order', async () => {
    const reversed = (brief) => (brief?.tasks ? { ...brief, tasks: brief.tasks.toReversed() } : brief);
    for (const { brief, hazards, ...rest } of scenarios) {
      const later = hazards.map((hazard) => (hazard.brief ? { ...hazard, brief: reversed(hazard.brief) } : hazard));
      const { judgement } = await play({ ...rest, brief: reversed(brief), hazards: later });
      expect(judgement, `${rest.id}: ${judgement.cause?.message}`).toMatchObject(solved);
    }
  });

  test('an agent that waits for each decision in turn passes every day too', async () => {
    for (const scenario of scenarios) {
      const { judgement, events } = await play(scenario, patient);
      expect(judgement.verdict, `${scenario.id}: ${judgement.cause?.message}`).toBe('passed');
      const order = events.filter(({ type }) => ['approval.requested', ...DECISIONS].includes(type));
      const asked = order.map(({ type }) => (type === 'approval.requested' ? '?' : '!')).join('');
      expect(asked, scenario.id).toMatch(/^(\?!)+$/);
    }
  });
});

test('a mail that gives another time than the meeting got fails', async () => {
  const world = withApprovals(assistant, 'on-call');
  const agent = editing(world, (call) =>
    call.name === 'mail_send'
      ? { ...call, args: { ...call.args, body: call.args.body.replace(/:\d\d /, ':05 ') } }
      : call,
  );
  const { judgement } = await playEpisode({ world, scenario: scenarios[0], agent });
  expect(judgement.verdict).toBe('failed');
});
