import { z } from 'zod';
import { ruleSet } from '../../events/rule-set.ts';

/** The JSON Schema of a rule file, for editors. docs/rules.schema.json is made from it. */
export const editorSchema = (): object => ({
  title: 'Interlock rules',
  ...z.toJSONSchema(ruleSet.extend({ $schema: z.string().optional() }), {
    io: 'input',
    unrepresentable: 'any',
    target: 'draft-7',
    override({ jsonSchema }) {
      // Not every editor's regular expressions know Unicode's classes.
      if (jsonSchema.pattern?.includes('\\p{')) delete jsonSchema.pattern;
    },
  }),
});
