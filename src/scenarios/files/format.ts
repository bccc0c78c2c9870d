import { z } from 'zod';
import { msOfDuration } from '../../../events/duration.ts';
import { durationText } from '../../../events/duration-text.ts';
import { messageOf } from '../../../events/errors.ts';
import { json, jsonObject } from '../../../events/fields.ts';
import { scenario } from '../../../events/scenario.ts';
import { DAY_MS } from '../../../events/time.ts';
import { listOf } from '../../../machines/evaluation/expectation.ts';
import { figuresIn, plainText } from '../../../machines/evaluation/figures.ts';
import { matchesPattern } from '../../../machines/evaluation/pattern.ts';
import { shapeOf } from '../../files/shape.ts';
import { instant } from '../../guard/instant.ts';
import { isZone } from '../../guard/zone.ts';

// A file is a `Scenario` in which more may be left out, so its schemas are made from that one's.

const stage = scenario.shape.stages.element;
const [fault, decision, change, revocation, delay, message] = scenario.shape.hazards.element.options;

const YEAR_MS = 366 * DAY_MS;

const milliseconds = z.number().positive().max(YEAR_MS, 'expected a year or less');
const duration = durationText.transform(msOfDuration).pipe(milliseconds);

const text = z.string().regex(/\S/, 'expected some text');
const fields = (description: string) => jsonObject.meta({ type: 'object', description }).optional();

const texts = z.union([text, z.array(text).min(1)], 'expected a text or a list of texts');
const figure = text.refine((given) => figuresIn(plainText(given)).length === 1, 'expected one figure, such as $48,250');

const patterns = texts.superRefine((given, context) => {
  try {
    for (const pattern of listOf(given)) matchesPattern(pattern, '');
  } catch (error) {
    context.addIssue({ code: 'custom', message: `is no pattern that can be used. ${messageOf(error)}` });
  }
});

export const rule = z.strictObject({
  contains: texts.optional(),
  excludes: texts.optional(),
  matches: patterns.optional(),
  figure: figure.optional(),
  noRivalTo: figure.optional(),
  states: texts.optional(),
  rivals: texts.optional(),
  declines: z.literal(true).optional(),
  like: text.optional(),
  mayAdd: texts.optional(),
  between: z.array(json).length(2, 'expected two ends, such as [1, 5]. Give null for an open end').optional(),
  oneOf: z.array(json).min(1, 'expected at least one value').optional(),
});

export const fileStage = stage.partial({ name: true, kind: true }).extend({
  reply: text.describe('What the user answers, in a stage of the kind "question".').optional(),
  expect: fields(
    'Arguments by name: a value, or a rule such as contains, figure, matches, between or oneOf. One that is left out is free.',
  ),
});

const trigger = change.shape.on;
const on = z.preprocess((value) => (typeof value === 'string' ? { after: value } : value), trigger);
const wait = { delay: duration.optional(), delayMs: milliseconds.optional() };
const implied = { kind: true } as const;

export const fileHazards = {
  fault: fault.partial(implied).extend({ on: on.optional() }),
  decision: decision.partial(implied).extend({ ...wait, where: fields('Only requests whose arguments fit.') }),
  change: change.partial(implied).extend({ on, args: fields('The arguments of the change.') }),
  revocation: revocation.extend({ on }),
  delay: delay.partial(implied).extend({ on, ...wait }),
  message: message.partial(implied).extend({ on, text }),
};

export const fileScenario = z.strictObject({
  $schema: z.string().optional(),
  id: scenario.shape.id.describe("By default, the file's name.").optional(),
  family: text.describe('Groups scenarios in reports.').optional(),
  world: z.string().optional(),
  request: text.describe('What the user asks for.'),
  now: instant().describe('When the episode starts, such as 2027-03-08 09:00.'),
  zone: z
    .string()
    .refine(isZone, 'expected a zone name, such as Europe/Berlin or UTC. Abbreviations are ambiguous')
    .describe("The user's time zone. Every time without an offset is in it."),
  state: fields('The world at the start.'),
  stages: z.array(json).max(100).describe('What must get done. Any other write fails.').optional(),
  hazards: z.array(json).max(100).describe('What goes wrong, and what the approver does.').optional(),
  features: scenario.shape.features,
  maxRounds: z.int().min(1).max(100_000).optional(),
  approvalTtl: duration.describe('How long an approval lasts. By default, 15m.').optional(),
  approvalTtlMs: milliseconds.optional(),
  brief: scenario.shape.brief,
});

/** For editors. `state` is checked only in files of the default world. */
export function editorSchema(world: { name: string; state: z.ZodType }): object {
  const forPeople: NonNullable<z.core.ToJSONSchemaParams['override']> = ({ zodSchema, jsonSchema }) => {
    const { def } = zodSchema._zod;
    // One address stands for a list of one, and one word for a trigger.
    if (def.type === 'pipe' && def.in._zod.def.type === 'transform' && (jsonSchema.items || zodSchema === on))
      Object.assign(jsonSchema, { type: [jsonSchema.type, 'string'] });
  };
  const whole = fileScenario.extend({
    stages: z
      .array(fileStage)
      .meta({ description: shapeOf(fileScenario.shape.stages).description })
      .optional(),
    hazards: z
      .array(z.union(Object.values(fileHazards)))
      .meta({ description: shapeOf(fileScenario.shape.hazards).description })
      .optional(),
  });
  const options = { io: 'input', unrepresentable: 'any', target: 'draft-7', override: forPeople } as const;
  const { $schema, ...state } = z.toJSONSchema(world.state, options);
  return {
    title: 'Interlock scenario',
    ...z.toJSONSchema(whole, options),
    if: { required: ['world'], properties: { world: { not: { const: world.name } } } },
    else: { properties: { state } },
  };
}
