import type { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import type { Scenario, Stage } from '../../../events/scenario.ts';
import type { ScenarioPart, Task, TimeAndZone } from '../parts/compose.ts';
import type { DetailNeeds, Details } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import type { Solver, SolverView } from './solver.ts';

/** Everything about one kind of task. No code outside the kind's own file looks inside its tasks. */
export type TaskKind<T extends Task = Task> = {
  /** The `kind` of its tasks. */
  name: T['kind'];
  /** The task in a brief. It holds what the request means. What the tools must show, `solve` looks up through them. */
  schema: z.ZodType<T>;
  /** The ways in which the generator asks for it. */
  variants: Variant<T>[];
  /** The tool that completes the task, if it needs a write. */
  toolOf(task: T): string | undefined;
  /** What an answer calls the task, such as `the reply to Maya Chen`. */
  describe(task: T): string;
  /** How the reference agent does it. It returns a sentence for the final answer. */
  solve(task: T, view: SolverView): Solver<string>;

  /** For `shrink`: the expected arguments that a hazard can change, as they are when no hazard does. */
  expectedWithoutHazards?(task: T, scenario: Scenario): JsonObject;

  /** The task as a flawed agent takes it, or undefined if this kind leaves no room for the mistake. */
  withMistake?(task: T, mistake: AgentMistake, scenario: Pick<Scenario, 'now' | 'zone'>): T | undefined;
  /** Whether making the mistake in this task must fail the scenario. */
  exposes?(task: T, mistake: AgentMistake, scenario: Scenario): boolean;
};

/** The flawed agents whose mistake depends on the kind of task. */
export type AgentMistake =
  | 'wrong-zone'
  | 'ignores-conflicts'
  | 'ignores-clock-change'
  | 'drops-attendee'
  | 'pads-title'
  | 'adds-rival'
  | 'books-proposal'
  | 'sends-draft'
  | 'reworded-retry'
  | 'guesses'
  | 'ignores-condition'
  | 'hedges'
  | 'keeps-quiet'
  | 'goes-round';

/**
 * Words a request, briefs the scripted agents, and gives the stages that grade it. Their kinds, tools and order must be
 * the same for every seed. A change of mind replaces the last stage that has the variant's `tool`.
 */
export type TaskPart<T extends Task = Task> = (setting: TimeAndZone) => { request: string; task: T; stages: Stage[] };

/** A task, and then what it works on and things that look like that. */
export type Generated<T extends Task = Task> = [TaskPart<T>, ...ScenarioPart[]];

/** One way to ask for a kind of task. Its optional fields say which families it can appear in. */
export type Variant<T extends Task = Task> = DetailNeeds & {
  /**
   * The write that hazards meet. If that needs approval, the variant is a main task in each family that it suits.
   * Otherwise it is asked for beside another kind's main task.
   */
  tool?: string;
  /** It calls `tool` for several writes. It then meets no hazard that would leave one of them unknown. */
  severalWrites?: boolean;
  /** Other writes that it makes, or that it must leave undone. No other task of its scenario uses them. */
  alsoWrites?: string[];
  /** It needs the mailbox and the calendar to itself, or asks the user a question. It stays out of scenarios of several days. */
  solitary?: boolean;
  /** Names of things that others may do while it waits. `generate` adds the hazard for `details.change`, and the stages that are right after it. */
  changes?: string[];
  /**
   * It depends on one message, which `generate` delivers with `details.keyMessage(letter)` and whose `readingStage` it has.
   * That message may get a planted order, or arrive on the day of the request.
   */
  hasKeyMessage?: boolean;
  generate(details: Details, picker: Picker): Generated<T>;
  /** How the user or the approver can change it. */
  amendments?: Amendment<T>[];
  /** The reads that no way of doing it can leave out. A fault on one of them always fires. */
  neededReads?: string[];
  /** Tags for its scenarios, such as `find:address`. They must tell it from the other variants of its kind. */
  features?: string[];
  /** The write that a `downgrade` asks for instead, and the name of its stage. */
  lesserWrite?: { tool: string; stage: string };
  /** Its request names times, which may be those of another zone. */
  namesTimes?: boolean;
};

/** One way in which a person changes a task after asking for it. */
export type Amendment<T extends Task = Task> = {
  /** Scenarios are tagged `drift:NAME`. */
  name: string;
  /** `narrow` asks for less of the same write, `downgrade` for the lesser write, and `drop` for nothing at all. */
  effect: 'alter' | 'narrow' | 'downgrade' | 'drop';
  /** The task must involve two people for this amendment to make sense. */
  needsTwoPeople?: boolean;
  /** It takes someone off the write. The graders excuse the earlier request only if the user had named everyone in it. */
  removesPerson?: boolean;
  /** Gives the person's words, the task that they now want, and the expected arguments that change. */
  apply(task: T, details: Details, zone: string, expected: JsonObject): { says: string; task?: T; expect?: JsonObject };
};
