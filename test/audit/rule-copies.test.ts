import { expect, test } from 'vitest';
import { Log, readEvents } from '../../events/log.ts';
import { recordingOf } from '../../events/recording.ts';
import { verify } from '../../src/audit/verify.ts';
import { memoryStore, openApprover, openConnector } from '../../src/index.ts';
import { dana } from '../guard/fixture.ts';
import { office, rule } from '../guard/rules-fixture.ts';

/** What `verify` says of a store in which one connector has heard another, once `forge` has rewritten its events. */
async function problemsAfter(forge) {
  const store = memoryStore();
  const careful = rule('ask', 'careful', { after: { tool: 'fetch' } });
  await (await openApprover({ store })).setRules({ rules: [careful] }, dana);
  const open = (conversation) => openConnector({ store, conversation, tools: office().tools });
  await (await open('web')).agent.call('fetch', {});
  await (await open('mail')).approver.pending();

  const forged = memoryStore();
  for (const { stream } of await store.streams(''))
    await new Log(forged, stream).append((await readEvents(store, stream)).flatMap((event) => forge(event) ?? event));
  const streams = await forged.streams('');
  const { problems } = await verify(() => recordingOf(forged, streams), {});
  return problems.map(({ stream, message }) => `${stream}: ${message}`);
}

const changing = (stream, type, change) => (event) =>
  event.stream === stream && event.type === type ? { ...event, data: { ...event.data, ...change } } : event;

test('true copies pass', async () => {
  expect(await problemsAfter(() => {})).toEqual([]);
});

test("a conversation whose rules differ from the store's is found", async () => {
  expect(await problemsAfter(changing('conversation/web', 'rules.set', { rules: [] }))).toEqual([
    'conversation/web: it should be a copy of event 1 of rules/store, which differs',
  ]);
});

test('a call that was heard otherwise than it was announced is found', async () => {
  expect(await problemsAfter(changing('rules/activity', 'rules.announced', { tool: 'vault' }))).toEqual([
    'conversation/mail: it should be a copy of event 1 of rules/activity, which differs',
  ]);
});

test("a command in the store's own stream is audited", async () => {
  expect(await problemsAfter(changing('rules/store', 'rules.set', { store: undefined }))).toEqual([
    expect.stringContaining('rules/store: the rule "people set rules" is broken'),
  ]);
});
