import { z } from 'zod';
import type { ToolRules } from '../guard/tool.ts';

/** Defines a tool without its `run` function. The simulation and the real connectors share these definitions. */
export const define = <Input extends z.ZodType>(rules: ToolRules<Input>) => rules;

export const text = z.string().regex(/\S/, 'expected some text');

/**
 * A field that may be left out. Models often fill such a field with null, false or nothing. That means the same as
 * leaving it out, and so gives the same scope.
 */
export const optional = <Field extends z.ZodType>(field: Field) =>
  z.preprocess((value) => (isBlank(value) ? undefined : value), field.optional()).optional();

const isBlank = (value: unknown) =>
  value === null || value === false || value === '' || (Array.isArray(value) && value.length === 0);
