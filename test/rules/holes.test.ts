import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { checkRules } from '../../src/index.ts';
import { office } from './office.ts';

// A search starts from today's date, so the date is part of its seed. The Date class itself must stay:
// CEL knows a timestamp by the class that it saw first.
vi.spyOn(Date, 'now').mockReturnValue(Date.parse('2027-01-04T12:00:00Z'));

const cases = parse(readFileSync(new URL('holes.yaml', import.meta.url), 'utf8'), { merge: true, maxAliasCount: -1 });
const seed = Number(process.env.SEED ?? 1);

function check(rules, never) {
  const named = rules.map((rule, index) => ({ name: `rule ${index + 1}`, ...rule }));
  return checkRules({ rules: { rules: named, never: [{ name: 'this', ...never }] }, tools: office, seed });
}

describe.each(cases)('$case', ({ never, hole, sound }) => {
  test('is found', async () => {
    expect((await check(hole, never)).holes.map((each) => each.never)).toEqual(['this']);
  });

  test('raises no alarm once it is mended', async () => {
    const { holes, searched } = await check(sound, never);
    expect(holes.map(({ steps }) => steps)).toEqual([]);
    expect(searched.never[0].attempts).toBeGreaterThan(0);
  });
});
