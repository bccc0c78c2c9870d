import { and, assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Pinned } from '../../events/connector-events.ts';
import { endAfterJump, isOver } from './deadline.ts';

export const LONGEST_ENABLEMENT_MS = 366 * 86_400_000;

type Period = { since: number; until: number };

/** A tool's last enablement. Once that has `ended`, the tool's writes are refused until a person renews it. */
export type EnabledTool = Pinned & Period & { ended?: true };

/** A tool, with the dry-run approval that a person granted for it. */
export type Rehearsal = Pinned & { approval: string };

/** Each list has at most one entry for each tool. */
type Context = {
  rehearsed: Pinned[];
  checked: Pinned[];
  /** A scope that a person has not yet confirmed. With `adds`, the tools that it does not name stay as they are. */
  proposed?: Period & { tools: Pinned[]; adds?: true };
  enabled: EnabledTool[];
  /** The rehearsals after which a person is still to be asked whether the tool goes live. */
  questions: Rehearsal[];
  /** The rehearsals whose person stays for that question, so that their call can wait for the answer. */
  awaited: (Rehearsal & Period)[];
  /** The tools that a person chose to keep in dry run. Nobody is asked about them again. */
  declined: Pinned[];
};

export type GateEvent =
  | ({ type: 'REHEARSE'; approval?: string; byRule?: boolean } & Pinned)
  | ({ type: 'SEND'; at: number } & Pinned)
  | ({ type: 'AWAIT_ANSWER'; at: number; until: number } & Rehearsal)
  | ({ type: 'STOP_WAITING' | 'DECLINE' } & Pinned)
  | { type: 'PASS_CHECK'; tools: Pinned[] }
  | { type: 'SCOPE'; at: number; tools: Pinned[]; until: number; adds?: true }
  | { type: 'CONFIRM' | 'LAPSE'; at: number }
  | ({ type: 'LAPSE_TOOL'; at: number } & Pinned)
  | { type: 'CLOCK_BACK'; at: number; backMs: number }
  | { type: 'RESET_TOOLS'; tools: string[] }
  | { type: 'FAIL_CHECK' | 'DISABLE' | 'BACK_TO_DRY_RUN' };

/** The list's entry for this tool, if it has the same schema. */
export const findPin = <T extends Pinned>(pins: readonly T[], { tool, schema }: Pinned): T | undefined =>
  pins.find((pin) => pin.tool === tool && pin.schema === schema);

export const hasPin = (pins: readonly Pinned[], pin: Pinned): boolean => findPin(pins, pin) !== undefined;

export const liveTools = ({ enabled }: Context): EnabledTool[] => enabled.filter(({ ended }) => !ended);

export const hasRunOut = ({ since, until }: Period, at: number): boolean => isOver(since, until - since, at);

const without = <T extends Pinned>(list: T[], ...others: Pinned[]) =>
  list.filter(({ tool }) => !others.some((other) => other.tool === tool));

const withEntry = <T extends Pinned>(list: T[], entry: T) => [...without(list, entry), entry];

const ended = (tool: EnabledTool): EnabledTool => ({ ...tool, ended: true });

const closeQuestions = ({ questions, awaited }: Context, tools: Pinned[]) => ({
  questions: without(questions, ...tools),
  awaited: without(awaited, ...tools),
});

const allProposed = ({ proposed }: Context, pins: readonly Pinned[]) =>
  !!proposed?.tools.every((pin) => hasPin(pins, pin));

const confirm = { guard: and(['scoped', 'rehearsed', 'checked']), target: 'live', actions: 'enable' } as const;
const rehearseNewTool = { guard: 'newTool', actions: 'noteRehearsal' } as const;
const disable = { target: 'disabled', actions: ['endEnablements', 'dropQuestions'] } as const;
const backToDryRun = { target: 'dryRun', actions: ['forgetDecisions', 'dropQuestions'] } as const;

/**
 * The gate before a connector's live writes. Evidence and enablement hold for one schema of a tool. A tool that changes
 * after it has been live is refused, until a person takes it back to dry run.
 */
export const gateMachine = setup({
  types: {} as { context: Context; events: GateEvent },
  guards: {
    rehearsed: ({ context }) => allProposed(context, context.rehearsed),
    checked: ({ context }) => allProposed(context, context.checked),
    scoped: ({ context: { proposed }, event }) =>
      !!proposed?.tools.length &&
      'at' in event &&
      event.at < proposed.until &&
      proposed.until - event.at <= LONGEST_ENABLEMENT_MS,
    newTool: ({ context, event }) =>
      event.type === 'REHEARSE' && !context.enabled.some(({ tool }) => tool === event.tool),
    inScope: ({ context, event }) => event.type === 'SEND' && hasPin(liveTools(context), event),
    // An event that names no tool is about all of them.
    lapsed: ({ context, event }) =>
      liveTools(context)
        .filter(({ tool }) => !('tool' in event) || tool === event.tool)
        .every((tool) => 'at' in event && hasRunOut(tool, event.at)),
  },
  actions: {
    noteRehearsal: assign(({ context: { rehearsed, questions, declined }, event }) => {
      if (event.type !== 'REHEARSE' || event.byRule) return {};
      const { tool, schema, approval } = event;
      const asks = approval !== undefined && !hasPin(declined, event);
      return {
        rehearsed: withEntry(rehearsed, { tool, schema }),
        questions: asks ? withEntry(questions, { tool, schema, approval }) : without(questions, event),
      };
    }),
    noteCheck: assign(({ context, event }) => {
      const checked = event.type === 'PASS_CHECK' ? event.tools : [];
      const unfit = context.questions.filter((question) => !hasPin(checked, question));
      return { checked, ...closeQuestions(context, unfit) };
    }),
    noteWaiting: assign(({ context: { awaited }, event }) => {
      if (event.type !== 'AWAIT_ANSWER') return 'tool' in event ? { awaited: without(awaited, event) } : {};
      const { tool, schema, approval, at, until } = event;
      return { awaited: withEntry(awaited, { tool, schema, approval, since: at, until }) };
    }),
    noteDeclining: assign(({ context, event }) => {
      if (event.type !== 'DECLINE') return {};
      const pin = { tool: event.tool, schema: event.schema };
      return { declined: withEntry(context.declined, pin), ...closeQuestions(context, [pin]) };
    }),
    propose: assign(({ event }) =>
      event.type === 'SCOPE'
        ? { proposed: { tools: event.tools, since: event.at, until: event.until, adds: event.adds } }
        : {},
    ),
    enable: assign(({ context }) => {
      if (!context.proposed) return {};
      const { tools, since, until, adds } = context.proposed;
      const others = without(context.enabled, ...tools);
      const enabled = [...(adds ? others : others.map(ended)), ...tools.map((pin) => ({ ...pin, since, until }))];
      return { enabled, proposed: undefined, ...closeQuestions(context, tools) };
    }),
    shortenLife: assign(({ context, event }) => ({
      enabled: context.enabled.map((tool) =>
        event.type === 'CLOCK_BACK' && !tool.ended
          ? { ...tool, until: endAfterJump(tool.since, tool.until, event) }
          : tool,
      ),
    })),
    // An event that names no tool ends all of them.
    endEnablements: assign(({ context, event }) => ({
      enabled: context.enabled.map((each) => ('tool' in event && event.tool !== each.tool ? each : ended(each))),
    })),
    // An event that names no tools is about all of them.
    forgetDecisions: assign(({ context, event }) => {
      const isKept = ({ tool }: Pinned) => event.type === 'RESET_TOOLS' && !event.tools.includes(tool);
      return { enabled: context.enabled.filter(isKept), declined: context.declined.filter(isKept) };
    }),
    dropQuestions: assign({ questions: [], awaited: [] }),
  },
}).createMachine({
  // The name by which `interlock chart` knows it.
  id: 'connector',
  description: "The gate before a connector's live writes.",
  context: { rehearsed: [], checked: [], enabled: [], questions: [], awaited: [], declined: [] },
  initial: 'dryRun',
  on: {
    PASS_CHECK: { actions: 'noteCheck' },
    FAIL_CHECK: { actions: 'noteCheck' },
    SCOPE: { actions: 'propose' },
    AWAIT_ANSWER: { actions: 'noteWaiting' },
    STOP_WAITING: { actions: 'noteWaiting' },
    DECLINE: { actions: 'noteDeclining' },
  },
  states: {
    dryRun: {
      description: 'An approved write is recorded and not sent.',
      on: { REHEARSE: { actions: 'noteRehearsal' }, CONFIRM: confirm, DISABLE: disable },
    },
    live: {
      description: 'Each enabled tool writes for real, until its end date. A new tool is in dry run.',
      on: {
        SEND: { guard: and(['inScope', not('lapsed')]), target: 'live' },
        REHEARSE: rehearseNewTool,
        CONFIRM: confirm,
        LAPSE_TOOL: { guard: 'lapsed', actions: 'endEnablements' },
        LAPSE: { guard: 'lapsed', target: 'lapsed', actions: 'endEnablements' },
        CLOCK_BACK: { actions: 'shortenLife' },
        FAIL_CHECK: { target: 'disabled', actions: ['noteCheck', 'endEnablements', 'dropQuestions'] },
        DISABLE: disable,
        RESET_TOOLS: { actions: 'forgetDecisions' },
        BACK_TO_DRY_RUN: backToDryRun,
      },
    },
    lapsed: {
      description: 'Every end date has passed, and those writes are refused. A new tool is in dry run.',
      on: {
        REHEARSE: rehearseNewTool,
        CONFIRM: confirm,
        DISABLE: disable,
        RESET_TOOLS: { actions: 'forgetDecisions' },
        BACK_TO_DRY_RUN: backToDryRun,
      },
    },
    disabled: { description: 'Writes are refused.', on: { CONFIRM: confirm, BACK_TO_DRY_RUN: backToDryRun } },
  },
});

export type Gate = SnapshotFrom<typeof gateMachine>;
