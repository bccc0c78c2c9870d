import { z } from 'zod';
import { msOfDuration } from './duration.ts';
import { durationText } from './duration-text.ts';
import { jsonObject } from './fields.ts';
import { DAY_MS } from './time.ts';

// The shape of users' rules, in a file and in the log alike. machines/rules/mistakes.ts checks what a shape cannot.

const MAX_RULES = 1000;
export const MAX_CONDITION_CHARS = 4000;

const name = z
  .string()
  .regex(/^[^\s\p{C}](?:[^\p{C}]{0,98}[^\s\p{C}])?$/u, 'expected a name of 1 to 100 visible characters');

const toolPattern = z.string().regex(/^[^\p{C}]{1,200}$/u, 'expected the name of a tool, or a pattern such as mail_*');
const tools = z
  .union(
    [
      toolPattern,
      z.array(toolPattern).min(1, 'expected at least one tool. For every write, leave "tool" out').max(1000),
    ],
    'expected the name of a tool, a pattern or a list',
  )
  .describe('A name, a pattern in which * stands for any text, or a list of those.');
export type ToolPatterns = z.infer<typeof tools>;

const expression = z
  .string('expected a CEL expression, as text')
  .min(1)
  .max(MAX_CONDITION_CHARS, `expected at most ${MAX_CONDITION_CHARS} characters. Split it among several rules`);

const period = durationText.max(40).refine((text) => {
  const ms = msOfDuration(text);
  return ms > 0 && ms <= 3660 * DAY_MS;
}, 'expected more than no time, and ten years at most');

/** Names the shape of a part that was written as something else, such as `limit: 5`. */
const shaped = (example: string) => ({
  error: ({ code }: { code?: string }) => (code === 'invalid_type' ? `expected keys, as in ${example}` : undefined),
});

const NOT_NEGATIVE = 'expected 0 or more';

const limit = z
  .strictObject(
    {
      count: z.int().nonnegative(NOT_NEGATIVE).optional().describe('How many writes.'),
      sum: expression.optional().describe('The amount of one write, such as args.amount.'),
      max: z.number().nonnegative(NOT_NEGATIVE).optional().describe('The most that the amounts may add up to.'),
      per: period.describe('The sliding period, such as 1h or 7d.'),
    },
    shaped('{ count: 5, per: 1d }'),
  )
  .refine(
    ({ count, sum, max }) =>
      count === undefined ? sum !== undefined && max !== undefined : (sum ?? max) === undefined,
    'expected either { count, per } or { sum, max, per }',
  );
export type Limit = z.infer<typeof limit>;

const after = z.strictObject(
  {
    tool: tools,
    when: expression.optional().describe('A CEL condition on that earlier call.'),
    within: period.optional().describe('For how long. Without it, until the rule is reset.'),
  },
  shaped('{ tool: fetch, within: 1h }'),
);

const never = z.strictObject({
  name,
  description: z.string().max(2000).optional(),
  tool: tools.optional(),
  when: expression.optional().describe('A CEL condition over tool, connector, args, before, now and recipients.'),
  limit: limit.optional().describe('Past it, an allow no longer applies, and a deny or an ask begins to.'),
  after: after.optional().describe('Applies only after a call of this tool.'),
});
export type Never = z.infer<typeof never>;

const userRule = never.extend({
  machine: jsonObject
    .meta({ type: 'object', description: 'An XState machine that takes READ and WRITE, and whose guards are CEL.' })
    .optional(),
  // biome-ignore lint/suspicious/noThenProperty: it is the users' word, and never a function
  then: z.enum(['allow', 'ask', 'deny']),
});
export type UserRule = z.infer<typeof userRule>;

/** Whether what a rule or a `never` says of a call depends on the calls before. */
export const hasState = ({ after, limit, machine }: Pick<UserRule, 'after' | 'limit' | 'machine'>): boolean =>
  !!(after ?? limit ?? machine);

export const ruleSet = z.strictObject({
  rules: z.array(userRule).max(MAX_RULES),
  never: z.array(never).max(MAX_RULES).optional().describe('What must not happen without a person.'),
});
export type RuleSet = z.infer<typeof ruleSet>;
