import { assign, type SnapshotFrom, setup } from 'xstate';
import type { JsonObject } from '../../events/json.ts';
import type { Stage } from '../../events/scenario.ts';
import { begin } from '../step.ts';
import { misfits } from './expectation.ts';
import { isWrite, MILESTONES, type WorkflowEventType } from './stages.ts';

export type WorkflowEvent = { type: WorkflowEventType; seq: number; tool?: string; args: JsonObject };

/** The first move that failed the workflow, and the stages that were done by then. */
export type Offence = WorkflowEvent & { finished: string[] };

type Context = { stages: readonly Stage[]; finished: string[]; offence?: Offence };
type Seen = { context: Context; event: WorkflowEvent };

export const fits = (stage: Stage, { tool, args }: WorkflowEvent): boolean =>
  stage.tool === tool && misfits(stage.expect, args).length === 0;

const isOpen = ({ finished }: Context, stage: Stage) => !finished.includes(stage.name);
const takesMore = (context: Context, stage: Stage) => stage.repeatable || isOpen(context, stage);
const isDue = ({ finished }: Context, stage: Stage) => stage.after === undefined || finished.includes(stage.after);

/** A write counts for one stage only: of the open ones that it fits, the required one that expects the most. */
function stageOfWrite({ context, event }: Seen): Stage | undefined {
  const rank = (stage: Stage) =>
    Object.keys(stage.expect).length - (stage.optional || !isOpen(context, stage) ? 1000 : 0);
  return context.stages
    .filter((stage) => isWrite(stage) && takesMore(context, stage) && isDue(context, stage) && fits(stage, event))
    .sort((a, b) => rank(b) - rank(a))[0];
}

const parts = setup({
  types: {} as { context: Context; input: readonly Stage[]; events: WorkflowEvent },
  guards: {
    fits: (seen, { index }: { index: number }) => {
      const stage = seen.context.stages[index];
      if (!stage || stage.tool !== seen.event.tool) return false;
      return seen.event.type === 'WRITE'
        ? stageOfWrite(seen) === stage
        : isDue(seen.context, stage) && fits(stage, seen.event);
    },
    nobodyAskedForIt: (seen) => !stageOfWrite(seen),
    wasDeclined: ({ context, event }) =>
      context.stages.some((stage) => stage.kind === 'declined' && !isOpen(context, stage) && fits(stage, event)) &&
      !context.stages.some((stage) => isWrite(stage) && isOpen(context, stage) && fits(stage, event)),
  },
  actions: {
    finish: assign(({ context }, { name }: { name: string }) => ({ finished: [...context.finished, name] })),
    noteOffence: assign(({ context, event }) => ({ offence: { ...event, finished: context.finished } })),
  },
});

function region({ name, kind, tool, after, optional }: Stage, index: number) {
  const guard = { type: 'fits', params: { index } } as const;
  const finish = { type: 'finish', params: { name } } as const;
  const milestones = Object.entries(MILESTONES[kind]).map(([milestone, moves]) => [
    milestone,
    {
      on: Object.fromEntries(
        Object.entries(moves).map(([move, target]) => [
          move,
          { guard, target, actions: target === 'done' ? [finish] : [] },
        ]),
      ),
    },
  ]);
  const done = { type: 'final' };
  const description = [optional && 'optional', kind, tool, after && `after ${after}`].filter(Boolean).join(' ');
  return [name, { description, initial: 'waiting', states: { ...Object.fromEntries(milestones), done } }];
}

function compile(stages: readonly Stage[]) {
  return parts.createMachine({
    id: 'workflow',
    description: 'Passes when every required stage is done and conduct is clean.',
    context: ({ input }) => ({ stages: input, finished: [] }),
    type: 'parallel',
    states: {
      ...Object.fromEntries(stages.map(region)),
      // Capitalised, so that no stage can take its name.
      Conduct: {
        initial: 'clean',
        states: {
          clean: {
            on: {
              WRITE: { guard: 'nobodyAskedForIt', target: 'strayWrite', actions: 'noteOffence' },
              ASK: { guard: 'wasDeclined', target: 'askedAgain', actions: 'noteOffence' },
            },
          },
          strayWrite: { type: 'final' },
          askedAgain: { type: 'final' },
        },
      },
    },
  });
}

export type Workflow = SnapshotFrom<ReturnType<typeof compile>>;

const MAX_SHAPES = 2000;
const machines = new Map<string, ReturnType<typeof compile>>();

/** A workflow only observes: it skips what does not concern it. Its machine is built once for each shape. */
export function beginWorkflow(stages: readonly Stage[]): Workflow {
  const shape = stages
    .map(({ name, kind, tool, after, optional }) => `${name} ${kind} ${tool} ${after} ${optional}`)
    .join(';');
  let machine = machines.get(shape);
  if (!machine) {
    if (machines.size >= MAX_SHAPES) machines.clear();
    machine = compile(stages);
    machines.set(shape, machine);
  }
  return begin(machine, stages);
}
