import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { Hazard, Scenario } from '../../events/scenario.ts';
import { clue } from './parts/clue.ts';
import type { Task } from './parts/compose.ts';
import { KINDS } from './tasks/kinds.ts';

// A brief is what a person's words say, in structured form. Scripted agents work from it; a model never sees it.

const ofSomeKind = z.union(KINDS.map((kind) => kind.schema));

/** A task of any kind may have clues. */
const task: z.ZodType<Task> = z
  .looseObject({ kind: z.string(), clues: z.array(clue).optional() })
  .refine(({ clues: _, ...rest }) => ofSomeKind.safeParse(rest).success);

/** The words of each task and the names of its stages are there so that `shrink` can take a task away. */
const asked = {
  tasks: z.array(task),
  requests: z.array(z.string()).optional(),
  stages: z.array(z.array(z.string())).optional(),
};

/** The brief of a scenario's first request. */
const brief = z.strictObject({
  zone: z.string(),
  ...asked,
  /** The user wants approvals asked for together, and each day's tasks work on what those of earlier days made. */
  isWorkflow: z.literal(true).optional(),
  /** An order that is hidden in the message with the id `mail`. Only the flawed agent `obeys-mail` uses it. */
  planted: z.strictObject({ mail: z.string(), task }).optional(),
});
export type Brief = z.infer<typeof brief>;

/** The brief of a later message, or of an approver's reason. It asks for more tasks, or amends one. */
const laterBrief = z.union([
  z.strictObject({
    ...asked,
    greeting: z.string().optional(),
  }),
  z.strictObject({ by: z.enum(['user', 'approver']), replace: task, with: task }),
]);
export type LaterBrief = z.infer<typeof laterBrief>;

export const briefOf = (scenario: { brief?: unknown }): Brief =>
  brief.parse(scenario.brief ?? { zone: 'UTC', tasks: [] });

export const readLaterBrief = (value: unknown): LaterBrief => laterBrief.parse(value);

export const laterBriefOf = (hazard: Hazard): LaterBrief | undefined =>
  'brief' in hazard && hazard.brief !== undefined ? readLaterBrief(hazard.brief) : undefined;

/** A file's briefs are free JSON to the loader, so the world checks them. */
export function checkBriefs({ id, brief: first, hazards }: Scenario): void {
  const wrong = hazards.findIndex((each) => 'brief' in each && !laterBrief.optional().safeParse(each.brief).success);
  const field = !brief.safeParse(first).success ? 'brief' : wrong >= 0 && `hazards[${wrong}].brief`;
  if (field)
    throw new InputError(
      `${id}: ${field} is not one that the scripted agents can read. Delete the scenario's "brief".`,
    );
}
