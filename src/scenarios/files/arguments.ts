import { z } from 'zod';
import { isObject, type Json, type JsonObject } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { DAY_MS, utc } from '../../../events/time.ts';
import {
  asMatcher,
  gradedExpectation,
  listOf,
  magnitudeOf,
  unmetFields,
} from '../../../machines/evaluation/expectation.ts';
import { isId } from '../../../machines/evaluation/near-miss.ts';
import { fieldsOf, isTime, optionsOf, shapeOf } from '../../files/shape.ts';
import { type SampleSource, sampleOf } from '../../fuzz/schema-sample.ts';
import { parseArguments } from '../../guard/arguments.ts';
import { textsMatching } from '../pattern-samples.ts';
import type { ExpectedTool } from './expectations.ts';

const HALF_HOUR_MS = 1_800_000;
const SAMPLES_PER_OPTION = 48;

/**
 * Arguments that the tool takes and that meet `expect`, or why none could be made. Each `attempt` gives another choice
 * wherever there is one.
 */
export function argumentsFor(
  tool: ExpectedTool,
  expect: JsonObject,
  scenario: Scenario,
  attempt = 0,
): JsonObject | string {
  const fields = fieldsOf(tool.input);
  const row = rowFor([...fields.keys()], expect, scenario.state, attempt);
  const times = [...fields].filter(([, schema]) => isTime(schema)).map(([name]) => name);
  const args: JsonObject = fields.size > 0 ? {} : { ...expect };
  // Expected fields come first, so that a made-up time can be put next to an expected one.
  for (const name of new Set([...Object.keys(expect), ...fields.keys()])) {
    const schema = fields.get(name);
    const expected = expect[name];
    if (!schema || (expected === undefined && z.object({ field: schema }).safeParse({}).success)) continue;
    const anchor = times.findIndex((each) => typeof args[each] === 'string');
    const base =
      anchor < 0 ? Date.parse(scenario.now) + (attempt + 1) * DAY_MS : Date.parse(String(args[times[anchor] ?? '']));
    const time = utc(base + (times.indexOf(name) - Math.max(anchor, 0)) * HALF_HOUR_MS);
    const named = expected === undefined ? [] : rotated(valuesOf(expected), asMatcher(expected)?.oneOf ? attempt : 0);
    const found = [...named, row[name], ...samples(schema, time, attempt)].find((value) => {
      const { success, data } = schema.safeParse(value);
      return value !== undefined && success && (expected === undefined || meets(tool, scenario, name, expected, data));
    });
    if (found === undefined) return `it could not make up a valid "${name}". Give that argument an exact value`;
    args[name] = found;
  }
  const parsed = parseArguments({ name: 'tool', input: tool.input, approval: false }, args);
  return 'problem' in parsed ? `the tool does not take its arguments (${parsed.problem})` : args;
}

/** Valid calls that differ from `args` only in the field `name`, where they do not meet `expected`. */
export function withWrong(
  tool: ExpectedTool,
  args: JsonObject,
  name: string,
  expected: Json,
  scenario: Scenario,
): JsonObject[] {
  const schema = fieldsOf(tool.input).get(name);
  const right = args[name];
  if (!schema) return [];
  const { excludes, rivals, between = [right ?? null] } = asMatcher(expected) ?? {};
  // Just outside the expected value or range.
  const outside = between.map(magnitudeOf).flatMap((end): Json[] => {
    if (Number.isNaN(end)) return [];
    return isTime(schema) ? [utc(end + 60_000), utc(end - 60_000)] : [end + 1, end - 1];
  });
  const near: Json[] = [...outside, ...listOf(excludes), ...listOf(rivals)];
  const others = rowsOf(scenario.state).flatMap((row) => (isId(name) ? (row[name] ?? []) : []));
  const similarIds = others.filter((id) => String(id)[0] === String(right)[0]).slice(0, 3);
  return [...near, ...similarIds, ...samples(schema, scenario.now, 9)]
    .map((value) => ({ ...args, [name]: value }))
    .filter(
      (wrong) =>
        tool.input.safeParse(wrong).success && !meets(tool, scenario, name, expected, schema.parse(wrong[name])),
    );
}

/** The same call a week later, if it has times, so that the world has room for it beside the first. */
export function weekLater(tool: ExpectedTool, args: JsonObject): JsonObject {
  const times = [...fieldsOf(tool.input)].filter(([name, schema]) => isTime(schema) && typeof args[name] === 'string');
  return {
    ...args,
    ...Object.fromEntries(times.map(([name]) => [name, utc(Date.parse(String(args[name])) + 7 * DAY_MS)])),
  };
}

function meets(tool: ExpectedTool, { state }: Scenario, name: string, expected: Json, value: unknown): boolean {
  const graded = (args: JsonObject) => tool.graded?.(args, state) ?? args;
  const actual = JSON.parse(JSON.stringify({ [name]: value }));
  return unmetFields(gradedExpectation({ [name]: expected }, graded), graded(actual)).length === 0;
}

const rotated = (values: Json[], by: number) => [...values.slice(by % values.length), ...values];

function valuesOf(expected: Json): Json[] {
  const rule = asMatcher(expected);
  if (!rule) return [expected];
  if (rule.oneOf) return rule.oneOf.flatMap(valuesOf);
  if (rule.between) return rule.between.filter((end) => end !== null);
  const parts = [
    rule.like ?? [],
    rule.contains ?? [],
    rule.figure ?? [],
    listOf(rule.states).slice(0, 1),
    rule.declines ? 'No action' : [],
  ].flat();
  const examples = listOf(rule.matches).map((pattern) => textsMatching(pattern, 1)[0] ?? '');
  const texts = [[...parts, ...examples].join('; '), parts.join('; '), ...examples];
  return [...texts, parts, parts.map((part) => `${part.replaceAll(' ', '.')}@example.test`)];
}

/** Different values for a field, the plainest first. A schema with refinements is likely to accept one of them. */
function samples(schema: z.ZodType, time: string, variant: number): Json[] {
  const root = shapeOf(schema);
  const sourceFor = (retries: number): SampleSource => ({
    choiceAt: () => ({ variant, firstOption: 0, retries, included: false }),
    text: () => `Sample ${variant + 1}`,
    instant: () => time,
  });
  const values = optionsOf(root).flatMap((option) => {
    const length = option.enum?.length ?? SAMPLES_PER_OPTION;
    return Array.from({ length }, (_, retries) => sampleOf(option, sourceFor(retries), root));
  });
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

const rowsOf = (state: JsonObject) =>
  Object.values(state)
    .flat()
    .filter((row): row is JsonObject => isObject(row));

/** A call with an id is about an existing row of the world. This picks the row that has most of the call's fields. */
function rowFor(names: string[], expect: JsonObject, state: JsonObject, attempt: number): JsonObject {
  const id = names.find(isId);
  if (id === undefined) return {};
  const knownFields = (row: JsonObject) => names.filter((name) => name in row).length;
  const identifying = (row: JsonObject) =>
    Object.fromEntries(Object.entries(expect).filter(([name]) => (id in expect ? name === id : name in row)));
  const rows = rowsOf(state).filter((row) => id in row && unmetFields(identifying(row), row).length === 0);
  return rows.sort((a, b) => knownFields(b) - knownFields(a))[attempt % rows.length] ?? {};
}
