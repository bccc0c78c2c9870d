import { assign, type SnapshotFrom, setup } from 'xstate';
import type { JsonObject } from '../../events/json.ts';
import type { Stage } from '../../events/scenario.ts';
import { begin } from '../step.ts';
import { unmetFields } from './expectation.ts';
import { isWrite, MILESTONES, type WorkflowEventType } from './stages.ts';

export type WorkflowEvent = { type: WorkflowEventType; seq: number; tool?: string; args: JsonObject };

/** The first event that failed the workflow, and the stages that were done by then. */
export type Offence = WorkflowEvent & { finished: string[] };

type Context = { stages: readonly Stage[]; finished: string[]; offence?: Offence };
type GuardArguments = { context: Context; event: WorkflowEvent };

export const fits = (stage: Stage, { tool, args }: WorkflowEvent): boolean =>
  stage.tool === tool && unmetFields(stage.expect, args).length === 0;

const isOpen = ({ finished }: Context, stage: Stage) => !finished.includes(stage.name);
const acceptsAnother = (context: Context, stage: Stage) => stage.repeatable || isOpen(context, stage);
const isDue = ({ finished }: Context, stage: Stage) => stage.after === undefined || finished.includes(stage.after);

/**
 * The one stage that a write counts for. If it fits several, an open required stage comes first, and then the stage
 * that expects the most fields.
 */
function stageOfWrite({ context, event }: GuardArguments): Stage | undefined {
  const rank = (stage: Stage) =>
    Object.keys(stage.expect).length - (stage.optional || !isOpen(context, stage) ? 1000 : 0);
  return context.stages
    .filter((stage) => isWrite(stage) && acceptsAnother(context, stage) && isDue(context, stage) && fits(stage, event))
    .sort((a, b) => rank(b) - rank(a))[0];
}

const workflowSetup = setup({
  types: {} as { context: Context; input: readonly Stage[]; events: WorkflowEvent },
  guards: {
    fits: (given, { index }: { index: number }) => {
      const stage = given.context.stages[index];
      if (!stage || stage.tool !== given.event.tool) return false;
      return given.event.type === 'WRITE'
        ? stageOfWrite(given) === stage
        : isDue(given.context, stage) && fits(stage, given.event);
    },
    nobodyAskedForIt: (given) => !stageOfWrite(given),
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
  return workflowSetup.createMachine({
    id: 'workflow',
    description: 'Passes when every required stage is done and conduct is clean.',
    context: ({ input }) => ({ stages: input, finished: [] }),
    type: 'parallel',
    states: {
      ...Object.fromEntries(stages.map(region)),
      // This name has a capital letter, so that it cannot clash with the name of a stage.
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

/**
 * Starts the workflow of a scenario. A workflow only observes, and skips events that do not concern it. Scenarios whose
 * stages have the same shape share one machine.
 */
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
