import { expect, test } from 'vitest';
import { readEvents } from '../../events/log.ts';
import { decideOverHistory } from '../../snapshots/rule-history.ts';
import { memoryStore, openGuard } from '../../src/index.ts';
import { dana } from '../guard/fixture.ts';
import { inTurn, office, rule, sealed, under } from '../guard/rules-fixture.ts';

const rules = [
  rule('allow', 'two', { tool: 'pay', limit: { count: 2, per: '1h' } }),
  rule('allow', 'new-files', { tool: 'save', when: 'before == null' }),
  rule('deny', 'own', { machine: sealed }),
];
const summary = (writes) => writes.map(({ tool, recorded, verdict, rule }) => [tool, recorded, verdict, rule]);

test('rules are tried on what a person decided', async () => {
  const g = await under();
  await g.approver.reject((await g.ask('pay', { n: 0 })).id, dana);
  await inTurn([1, 2, 3], (n) => g.ask('pay', { n }));
  await inTurn([1, 2, 3], (n) => g.byPerson('pay', { n }));
  await g.byPerson('save', { path: 'a', text: '' });
  await inTurn(['note', 'vault'], g.call);
  await g.byPerson('send', { to: 'bo@x.test' });
  expect(summary(decideOverHistory({ rules }, await g.events()))).toEqual([
    ['pay', 'rejected', 'allow', 'two'],
    ['pay', 'granted', 'allow', 'two'],
    ['pay', 'granted', 'allow', 'two'],
    ['pay', 'granted', 'ask', undefined],
    ['save', 'granted', 'allow', 'new-files'],
    ['note', 'free', 'free', undefined],
    ['send', 'granted', 'deny', 'own'],
  ]);
});

test('the rules that were in force decide as they did, and play no part when others are tried', async () => {
  const g = await under(...rules);
  const toolbox = g.toolbox({ waitMs: 0 });
  await inTurn([1, 2, 3], (n) => toolbox.call('pay', { n }));
  await g.call('vault');
  await g.send();
  const events = await g.events();
  expect(decideOverHistory({ rules }, events).map(({ recorded, verdict }) => `${recorded} ${verdict}`)).toEqual([
    'allowed allow',
    'allowed allow',
    'undecided ask',
    'denied deny',
  ]);
  expect(decideOverHistory({ rules: [] }, events).map(({ verdict }) => verdict)).toEqual(Array(4).fill('ask'));
});

test('only connectors hear each other', async () => {
  const store = memoryStore();
  const [a, b] = await inTurn('ab', (conversation) => openGuard({ store, conversation, tools: office().tools }));
  await a.agent.call('vault', {});
  await b.agent.requestApproval('send', { to: 'bo@x.test' });
  const streams = ['conversation/a', 'conversation/b'];
  const events = (await inTurn(streams, (stream) => readEvents(store, stream))).flat();
  expect([[], streams].map((connectors) => decideOverHistory({ rules }, events, connectors)[0].verdict)).toEqual([
    'ask',
    'deny',
  ]);
});
