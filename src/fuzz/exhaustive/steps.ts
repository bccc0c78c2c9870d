import type { Fact } from '../../../events/event.ts';
import type { Range } from '../../../events/guard-events.ts';
import { DAY_MS } from '../../../events/time.ts';
import { gateOf } from '../../../machines/guard/gate.ts';
import { decideLapses } from '../../guard/decide.ts';
import { decideClosing, decideEnabling, decideResetting } from '../../guard/gate.ts';
import { decideDeclining, decideStaying } from '../../guard/going-live.ts';
import { checkFact } from '../gate-actions.ts';
import { amendmentSteps } from './amendment-steps.ts';
import { backupSteps } from './backup-steps.ts';
import { type Bounds, gatedToolsOf, resourcesOf } from './bounds.ts';
import { changeSteps } from './change-steps.ts';
import { branch, record, SCHEMAS, type SearchStep, type Situation, TICK_MS } from './situation.ts';
import { writeSteps } from './write-steps.ts';

const by = 'the person';
const HALVES: Record<string, Range> = { 'the first half': [0, 1], 'the second half': [1, 2] };

/** Every step that a search tries in every state. */
export function stepsWithin(bounds: Bounds): SearchStep[] {
  const clock = (ticks: number) => ({
    shift: ({ at }: Situation) => ({ at: at + ticks * TICK_MS }),
    decide: ({ state, at }: Situation) => decideLapses(state, at),
  });
  const steps: SearchStep[] = [
    ...bounds.writes.flatMap((write) => writeSteps(write, bounds)),
    ...resourcesOf(bounds).flatMap((resource) => readSteps(resource, bounds)),
    ...gateSteps(bounds),
    ...changeSteps(bounds),
    ...amendmentSteps(bounds),
    ...backupSteps(bounds),
    { words: 'the clock moves on a tick', helps: true, ...clock(1) },
    { words: 'the clock jumps far back', ...clock(-bounds.ttlTicks - bounds.timeoutTicks) },
  ];
  if (bounds.seenJumps) steps.push({ words: 'the clock is seen to go back a tick', ...clock(-1), decide: recordJump });
  if (bounds.fineReads)
    steps.push({ words: 'the agent begins a turn', shift: ({ state }) => ({ turn: state.seq }), decide: () => [] });
  if (bounds.schemaChanges) {
    const shift = ({ schema }: Situation) => ({ schema: SCHEMAS.find((other) => other !== schema) });
    steps.push({ words: "the tools' schema changes", shift, decide: () => [] });
  }
  return steps;
}

/** The jump, and then what lapses because of it. */
function recordJump(now: Situation): Fact[] {
  const jump: Fact = { type: 'clock.jumped', data: { backMs: TICK_MS } };
  const after = branch(now);
  record(after, [jump]);
  return [jump, ...decideLapses(after.state, now.at)];
}

function gateSteps(bounds: Bounds): SearchStep[] {
  const tools = gatedToolsOf(bounds);
  if (tools.length === 0) return [];
  const pinned = ({ schema }: Situation) => tools.map((tool) => ({ tool, schema }));
  const enable = (forMs: number) => (now: Situation) =>
    decideEnabling(now.state, { tools: pinned(now), until: now.at + forMs }, by, now.at);
  return [
    { words: "the connector's check passes", helps: true, decide: (now) => [checkFact(pinned(now), true)] },
    { words: "the connector's check fails", decide: (now) => [checkFact(pinned(now), false)] },
    { words: `the person enables ${tools}`, helps: true, decide: enable(bounds.ttlTicks * TICK_MS) },
    { words: `the person enables ${tools} for 367 days`, decide: enable(367 * DAY_MS) },
    { words: 'the person disables the gate', decide: ({ state }) => decideClosing(state, 'disable', by) },
    { words: 'the person resets the gate', helps: true, decide: ({ state }) => decideClosing(state, 'reset', by) },
    ...(bounds.eachTool ? tools.flatMap(stepsForOneTool) : []),
    ...(bounds.questions ? QUESTION_STEPS : []),
  ];
}

const stepsForOneTool = (tool: string): SearchStep[] => [
  {
    words: `the person adds ${tool} for two ticks`,
    decide: ({ state, at, schema }) =>
      decideEnabling(state, { tools: [{ tool, schema }], until: at + 2 * TICK_MS, adds: true }, by, at),
  },
  { words: `the person takes ${tool} back to dry run`, decide: ({ state }) => decideResetting(state, [tool], by) },
];

const QUESTION_STEPS: SearchStep[] = [
  {
    words: 'the person stays for the question',
    decide: ({ state, at }) => decideStaying(state, state.live.all().at(-1)?.context.id ?? '', at),
  },
  {
    words: 'the person keeps the tool in dry run',
    decide: ({ state }) => decideDeclining(state, gateOf(state).context.questions[0]?.approval ?? '', by),
  },
];

function readSteps(resource: string, { fineReads }: Bounds): SearchStep[] {
  const read = (range: Range | undefined, began: number): Fact[] => [
    {
      type: 'read.succeeded',
      data: { call: { tool: 'look', args: {}, resource, range }, began, chars: 0, digest: '' },
    },
  ];
  const steps: SearchStep[] = [
    { words: `${resource} goes stale`, decide: () => [{ type: 'resource.staled', data: { resource } }] },
    { words: `the agent reads all of ${resource}`, helps: true, decide: ({ state }) => read(undefined, state.seq) },
  ];
  if (!fineReads) return steps;
  for (const [half, range] of Object.entries(HALVES))
    steps.push({ words: `the agent reads ${half} of ${resource}`, decide: ({ state }) => read(range, state.seq) });
  return [
    ...steps,
    {
      words: `a read of all of ${resource}, begun at the start of the turn, ends`,
      decide: ({ turn }) => read(undefined, turn),
    },
    {
      words: `the person vouches for ${resource}`,
      decide: () => [{ type: 'resource.cleared', data: { resource, by } }],
    },
  ];
}
