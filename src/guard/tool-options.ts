import { z } from 'zod';
import { isObject } from '../../events/json.ts';
import { likely } from '../../events/likely.ts';

export const isFunction = (value: unknown): boolean => typeof value === 'function';
export const anyFunction = z.custom(isFunction, 'expected a function');

const fields = {
  name: z.string().min(1).max(200),
  description: z.string().optional(),
  input: z.instanceof(z.core.$ZodType, { error: 'expected a zod 4 schema' }),
  reads: anyFunction.optional(),
  writes: anyFunction.optional(),
  approval: z.boolean().optional(),
  keyed: z.boolean().optional(),
  gated: z.boolean().optional(),
  destination: z.string().optional(),
  fieldOrder: z.array(z.string()).optional(),
  run: anyFunction,
  reconcile: anyFunction.optional(),
  onApplied: anyFunction.optional(),
  preview: anyFunction.optional(),
  dependsOn: anyFunction.optional(),
  mayShow: z.array(z.string()).optional(),
  lists: anyFunction.optional(),
  /** Only the tools of a simulated world use it. */
  graded: anyFunction.optional(),
};
const KNOWN = Object.keys(fields);

/** A tool as a user defines it. A misspelt option could leave a write unguarded, so it is refused by name. */
export const toolOptions = z
  .unknown()
  .superRefine((tool, context) => {
    for (const key of typeof tool === 'object' && tool ? Object.keys(tool) : []) {
      if (KNOWN.includes(key)) continue;
      const meant = likely(key, KNOWN);
      // An instance of a class may keep its own state in fields.
      if (!meant && !isObject(tool)) continue;
      const hint = meant ? `Did you mean "${meant}"?` : `There are: ${KNOWN.join(', ')}.`;
      context.addIssue({ code: 'custom', path: [key], message: `A tool has no option "${key}". ${hint}` });
    }
  })
  .pipe(z.compile(z.looseObject(fields)));
