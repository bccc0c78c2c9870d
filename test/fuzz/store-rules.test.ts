import { expect, test } from 'vitest';
import { sample } from '../../src/fuzz/sample.ts';
import { play } from '../../src/fuzz/trial.ts';
import { rule } from '../guard/rules-fixture.ts';

const write = sample.writes.findIndex(({ tool }) => tool === 'jot');
const deny = (storeWide) => ({ do: 'set rules', write, rules: [rule('deny', 'first')], storeWide });
const call = { do: 'call', write };

/** The commands on rules that reached the conversation, with their places in the store's stream, and its calls. */
async function historyOf(steps, target = sample) {
  const { log } = await play(target, steps);
  const seen = log.events.flatMap(({ type, data }) => {
    if (type === 'rules.set' || type === 'rules.reset') return `${type} ${data.store.seq}`;
    return type === 'write.started' || type === 'write.refused' ? type : [];
  });
  return [log.violation?.rule, ...seen];
}

test('a rule for the whole store is copied to the conversation, and stops its write', async () => {
  const reset = { do: 'reset rule', name: 'first', storeWide: 'copied' };
  expect(await historyOf([deny('copied'), call, reset])).toEqual([
    undefined,
    'rules.set 1',
    'write.refused',
    'rules.reset 2',
  ]);
});

test('a command that was cut short holds from the next restart', async () => {
  expect(await historyOf([deny('cut short'), call, { do: 'restart' }, call])).toEqual([
    undefined,
    'write.started',
    'rules.set 1',
    'write.refused',
  ]);
});
