import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editorSchema } from '../../src/rules/editor-schema.ts';
import { readRules } from '../../src/rules/read.ts';
import { scratchFolder } from '../events/locations.ts';

async function read(text, name = 'rules.yaml') {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), text);
  return readRules(join(folder, name)).then(
    ({ set }) => set,
    ({ message }) => message.replaceAll(join(folder, '/'), '').split('\n'),
  );
}

test('all mistakes come at once, each with its line and a remedy', async () => {
  const mistakes = await read(`rules:
  - name: a
    tool: pay
    wehn: args.amount < 5
    then: alow
  - name: a
    when: recipient.all(a, known(a))
    limit: { count: 5, per: 3 }
    then: allow
  - name: b
    then: deny
    machine:
      initial: one
      states:
        one: { on: { SEND: one } }
never:
  - tool: pay
    when: args.amount >
`);
  expect(mistakes).toMatchInlineSnapshot(`
    [
      "There are mistakes to correct.",
      "rules.yaml:4: rules[0].wehn: there is no key "wehn". Did you mean "when"?",
      "rules.yaml:5: rules[0].then: there is no choice "alow". Did you mean "allow"?",
      "rules.yaml:6: rules[1].name: an earlier rule has this name. Give each its own.",
      "rules.yaml:7: rules[1].when: Unknown variable: recipient. Write it in CEL, with tool, connector, args, before, now, recipients, known() and inside().",
      "rules.yaml:8: rules[1].limit.per: expected a length of time with its unit, such as 90s, 20m, 1h30m or 2d.",
      "rules.yaml:15: rules[2].machine.states.one.on.SEND: a machine is sent only READ and WRITE, so "SEND" would never come.",
      "rules.yaml:17: never[0].name: is missing. Add it.",
      "rules.yaml:18: never[0].when: Unexpected token: EOF. Write it in CEL, with tool, connector, args, before, now, recipients, known() and inside().",
    ]
  `);
});

test.each([
  ['an empty condition', 'when:', /^rules.yaml:3: rules\[0\].when: is empty/],
  ['a condition that became a comment', 'when: # tool == "pay"', /^rules.yaml:3: rules\[0\].when: is empty/],
  ['an empty tool', 'tool:', /^rules.yaml:3: rules\[0\].tool: is empty/],
  ['a ! that YAML drops', 'when: ! args.force', /^rules.yaml:3: YAML drops a ! .* quotes/],
  ['a ! that YAML takes for a tag', 'when: !args.force', /^rules.yaml:3: .*begins with ! in quotes/],
  ['a ! before a call', 'when: !known("a")', /^rules.yaml:3: .*begins with ! in quotes/],
  ['a ! before an ||', 'when: !has(args.cc) || true', /^rules.yaml:3: .*begins with ! in quotes/],
])('%s never widens an allow', async (_, line, message) => {
  expect((await read(`rules:\n  - name: a\n    ${line}\n    then: allow\n`))[0]).toMatch(message);
});

test.each([
  ['when: tool = "pay"', 'Compare with ==.'],
  ['when: tool === "pay"', 'Compare with == or !=.'],
  ['when: tool == “pay”', 'Use straight quotes.'],
  ['when: tool == "a = b" and args.force', 'Write && for "and"'],
  ['when: tool not in ["pay"]', 'Write !(a in list).'],
  ['when: args.force == True', 'Write true, false and null.'],
  ['when: recipients.all(a, a.endswith("x"))', 'Write startsWith and endsWith.'],
  ['when: recipients.every(a => true)', 'Write a loop as list.all(a, …)'],
  ['when: args.to.includes("x")', 'Write a in list'],
  ['when: recipients.length > 0', 'Write size(list).'],
  ['when: tool.matches("(?!pay)")', 'no look-around'],
  ['when: tool.matches("a\\.b")', 'holds a backslash as r"…"'],
  [`when: ${'true && '.repeat(600)}true`, 'Split it among several rules.'],
  ['tool: []', 'For every write, leave "tool" out.'],
  ['after: fetch', 'as in { tool: fetch, within: 1h }.'],
  ['limit: 5', 'as in { count: 5, per: 1d }.'],
  ['limit: { count: -1, per: 1d }', 'expected 0 or more.'],
])('the remedy for a slip is its own (%#)', async (line, remedy) => {
  expect(await read(`rules:\n  - name: a\n    ${line}\n    then: allow\n`)).toEqual([expect.stringContaining(remedy)]);
});

test('JSON and YAML give the same rules', async () => {
  const set = await read('rules:\r\n  - { name: 2027, tool: pay, limit: { count: "5", per: 1d }, then: allow }\r\n');
  expect(set.rules[0]).toMatchObject({ name: '2027', limit: { count: 5, per: '1d' } });
  expect(await read(`\uFEFF${JSON.stringify({ $schema: 'x', ...set }, null, '\t')}`, 'rules.json')).toEqual(set);
});

test('an empty file is refused, and an empty list is not', async () => {
  expect(await read('')).toEqual([expect.stringContaining('must hold "rules"')]);
  expect(await read('rules:\n')).toEqual({ rules: [] });
});

test('the JSON Schema is current (WRITE_SCHEMA=1 writes it, and Biome then formats it)', () => {
  const file = new URL('../../docs/rules.schema.json', import.meta.url);
  if (process.env.WRITE_SCHEMA) writeFileSync(file, JSON.stringify(editorSchema(), null, 2));
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(JSON.parse(JSON.stringify(editorSchema())));
});
