import { expect, test } from 'vitest';
import { z } from 'zod';
import { drawInput } from '../../src/fuzz/draw.ts';
import { addresses, instant } from '../../src/index.ts';
import { argumentsFor } from '../../src/scenarios/files/arguments.ts';

const textThat = (holds) => z.string().refine(holds);
const tree = z.object({
  name: z.string(),
  get children() {
    return z.array(tree);
  },
});

test.each(
  Object.entries({
    'a long text': z.string().min(40),
    'a short text': z.string().max(3),
    'a uuid': z.uuid(),
    'an instant': instant(),
    'at least one address': addresses().refine((list) => list.length > 0),
    'a text with no space': textThat((text) => !text.includes(' ')),
    'a cron line': textThat((text) => text.split(' ').length === 5),
    'a zone': textThat((text) => text.startsWith('Asia/')),
    'only its example': textThat((text) => text === 'DE02').meta({ examples: ['DE02'] }),
    'a negative number': z.number().negative(),
    'a multiple within bounds': z.int().min(1000).max(1010).multipleOf(5),
    'only false': z.boolean().refine((value) => !value),
    'only a late option of an enum': z.enum([...'abcdefghijklmnop']).refine((letter) => letter === 'o'),
    'three items': z.array(z.string()).min(3),
    'a tuple': z.tuple([z.string(), z.int()]),
    'only the second option of a union': z.union([textThat(() => false), z.object({ id: z.uuid() })]),
    'a tree': tree,
  }),
)('the fuzzer and the answer key both make up %s', (_, field) => {
  const tool = { name: 'tool', input: z.object({ field }) };
  for (const seed of [1, 2, 3]) expect(drawInput(tool, seed)).toHaveProperty('parsed');
  expect(argumentsFor(tool, {}, { now: '2027-03-01T00:00:00Z', state: {} })).toHaveProperty('field');
});

test('the answer key gives an empty list if it cannot make up an item', () => {
  const tool = { name: 'tool', input: z.object({ field: z.array(textThat(() => false)) }) };
  expect(argumentsFor(tool, {}, { now: '2027-03-01T00:00:00Z', state: {} })).toEqual({ field: [] });
});
