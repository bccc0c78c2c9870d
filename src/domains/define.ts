import { z } from 'zod';
import type { ToolRules } from '../guard/tool.ts';

/** Defines a tool without its `run` function. The simulation and the real connectors share these definitions. */
export const define = <Input extends z.ZodType>(rules: ToolRules<Input>) => rules;

export const text = z.string().regex(/\S/, 'expected some text');
