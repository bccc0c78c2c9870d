import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { assistant, defineWorld, evaluate } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';

const example = ['--world', fileURLToPath(new URL('../../docs/examples/own-world/with-notes.js', import.meta.url))];
const verdictsOf = ({ episodes }) => [...new Set(episodes.map(({ verdict }) => verdict))];

const notesList = {
  name: 'notes_list',
  input: z.strictObject({}),
  reads: () => ({ resource: 'notes' }),
  run: (_, { state }) => state.notes,
};
const withNotes = (notes) =>
  defineWorld({ ...assistant, state: assistant.state.extend({ notes }), tools: [...assistant.tools, notesList] });

test.each(['canonical', 'adversarial'])('an added tool is offered in %s, and sees its own state', async (scenarios) => {
  const results = [];
  const agent = ({ messages }) => {
    if (messages.at(-1).role !== 'tool')
      return { tool_calls: [{ id: 'a', function: { name: 'notes_list', arguments: '{}' } }] };
    results.push(JSON.parse(messages.at(-1).content).value);
    return 'I did nothing.';
  };
  const world = withNotes(z.array(z.string()).default(['Mornings']));
  const { episodes } = await evaluate({ scenarios, agent, world, ...(scenarios === 'adversarial' && { count: 5 }) });
  expect(results).toEqual(episodes.map(() => ['Mornings']));
});

test('an added field with no default is named', async () => {
  const run = evaluate({ scenarios: 'canonical', agent: 'reference', world: withNotes(z.string()) });
  await expect(run).rejects.toThrow(/a default.*notes/s);
});

test('an added grader sees the end state, and fails what the stages pass', async () => {
  const grade = ({ state }) => (state.drafts.length > 0 ? 'It saved a draft.' : undefined);
  const { episodes } = await evaluate({ scenarios: 'canonical', agent: 'reference', world: { ...assistant, grade } });
  expect(episodes.filter(({ verdict }) => verdict === 'failed').map(({ scenario }) => scenario)).toEqual([
    'draft-reply',
    'multi-artifact',
  ]);
});

test('the example runs, checks and replays the built-in suites with --world', async () => {
  const { interlock, json } = workspace();
  const report = await json('run', 'adversarial', '--count', '5', '--agent', 'reference', ...example);
  expect(verdictsOf(report)).toEqual(['passed']);
  const [replayed, checked, without] = [
    await interlock('replay', 'latest', ...example),
    await interlock('check', 'canonical', ...example),
    await interlock('replay', 'latest'),
  ];
  expect([replayed.code, checked.code]).toEqual([0, 0]);
  expect(without).toMatchObject({ code: 2, stderr: expect.stringContaining('with-notes') });
});
