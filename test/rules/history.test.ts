import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { holds } from '../../machines/rules/condition.ts';
import { Inputs } from '../../machines/rules/inputs.ts';
import { celText } from '../../src/rules/history/conditions.ts';
import { historyOf } from '../../src/rules/history/history.ts';
import { suggestRules } from '../../src/rules/history/suggest.ts';
import { tryRules } from '../../src/rules/history/try.ts';
import { dana } from '../guard/fixture.ts';
import { HOUR, inTurn, rule, sealed, under } from '../guard/rules-fixture.ts';

const historyIn = async ({ store }) => historyOf(recordingOf(store, await store.streams('')));
const tried = async (g, ...rules) =>
  tryRules({ rules }, await historyIn(g)).map(({ was, would, rule }) => [was, would, rule].join(' ').trim());
const reject = async (g, tool, args) => g.approver.reject((await g.ask(tool, args)).id, dana);

describe('trying rules', () => {
  const rules = [
    rule('allow', 'two', { tool: 'pay', limit: { count: 2, per: '1h' } }),
    rule('allow', 'new-files', { tool: 'save', when: 'before == null' }),
    rule('deny', 'own', { machine: sealed }),
  ];

  test('a rejected write that the rules allow uses up their limit, and the store is left as it was', async () => {
    const g = await under();
    await reject(g, 'pay', { n: 0 });
    await inTurn([1, 2], (n) => g.byPerson('pay', { n }));
    g.clock.at += HOUR;
    await g.byPerson('pay', { n: 3 });
    await inTurn(['one', 'two'], (text) => g.byPerson('save', { path: 'a', text }));
    await inTurn(['note', 'vault'], g.call);
    await g.byPerson('send', { to: 'bo@x.test' });
    const before = await g.events();
    expect(await tried(g, ...rules)).toEqual([
      'rejected allowed two',
      'granted allowed two',
      'granted asked',
      'granted allowed two',
      'granted allowed new-files',
      'granted asked',
      'free free',
      'granted denied own',
    ]);
    expect(await g.events()).toEqual(before);
  });

  test('the rules that were in force decide as they did, and play no part when others are tried', async () => {
    const g = await under(...rules);
    const toolbox = g.toolbox({ waitMs: 0 });
    await inTurn([1, 2, 3], (n) => toolbox.call('pay', { n }));
    await g.call('vault');
    await g.send();
    const same = ['allowed allowed two', 'allowed allowed two', 'undecided asked', 'denied denied own'];
    expect(await tried(g, ...rules)).toEqual(same);
    expect(await tried(g)).toEqual(['allowed asked', 'allowed asked', 'undecided asked', 'denied asked']);
  });

  test('a reset by a person returns the tried rule of that name to its start', async () => {
    const g = await under(...rules);
    await g.call('vault');
    await g.call('send', { to: 'bo@x.test', n: 1 });
    await g.approver.resetRule('own', dana);
    await g.byPerson('send', { to: 'bo@x.test', n: 2 });
    expect(await tried(g, ...rules)).toEqual(['denied denied own', 'granted asked']);
    expect(await tried(g, { ...rules[2], name: 'other' })).toEqual(['denied denied other', 'granted denied other']);
  });

  test('a read that may show the data of another tool moves the rules that watch that tool', async () => {
    const g = await under();
    g.tools.find(({ name }) => name === 'fetch').mayShow = ['vault'];
    await (await g.open()).agent.call('fetch', {});
    await g.byPerson('send', { to: 'bo@x.test' });
    expect(await tried(g, rules[2])).toEqual(['granted denied own']);
  });

  test('an address becomes known only through a write that a person would still have granted', async () => {
    const g = await under();
    await inTurn([1, 2], (n) => g.byPerson('send', { to: 'bo@x.test', n }));
    const familiar = rule('allow', 'familiar', { when: 'recipients.all(a, known(a))' });
    expect(await tried(g, familiar)).toEqual(['granted asked', 'granted allowed familiar']);
    const first = rule('allow', 'first', { when: 'args.n == 1' });
    expect(await tried(g, familiar, first)).toEqual(['granted allowed first', 'granted asked']);
  });

  test('a request that expired and was made again is one write, and a revoked grant counts as rejected', async () => {
    const g = await under();
    await g.ask('pay', { n: 1 });
    g.clock.at += HOUR;
    const { id } = await g.ask('pay', { n: 1 });
    await g.approver.grant(id, dana);
    await g.approver.revoke(id, dana);
    expect(await tried(g, rules[0])).toEqual(['rejected allowed two']);
  });

  test('a call that was refused only for lack of approval is a write that a rule would let run', async () => {
    const g = await under();
    expect(await g.pay(5)).toBe('approval_required');
    expect(await tried(g, rules[0])).toEqual(['undecided allowed two']);
  });

  test('an ask reaches a write that needed no approval', async () => {
    const g = await under();
    await inTurn([1, 2], (n) => g.call('note', { n }));
    expect(await tried(g, rule('ask', 'one', { limit: { count: 1, per: '1h' } }))).toEqual(['free free', 'free asked']);
  });
});

describe('suggesting rules', () => {
  const suggested = async (g) => suggestRules(await historyIn(g)).suggestions.map(({ rule }) => rule);
  /** Whether the real guard, under these rules, lets each call run. */
  async function runs(rules, tool, calls) {
    return inTurn(calls, async (args) => (await (await under(...rules)).call(tool, args)) === 'ok');
  }

  test('prose and regular recipients may vary, and nothing else', async () => {
    const g = await under();
    const mail = (to, body, more) => ({ to, body, urgent: false, ...more });
    for (const to of ['al@x.test', 'bo@x.test']) await inTurn('abc', (body) => g.byPerson('pay', mail(to, body)));
    await g.byPerson('pay', mail('once@x.test', 'a'));
    const rules = await suggested(g);
    expect(rules.map(({ limit }) => limit)).toEqual([{ count: 6, per: '1d' }]);
    const others = [
      mail('once@x.test', 'z'),
      mail('', 'z'),
      mail('al@x.test', 'z', { urgent: true }),
      mail('al@x.test', 'z', { attach: '/etc/passwd' }),
    ];
    expect(await runs(rules, 'pay', [mail('bo@x.test', 'z'), ...others])).toEqual([true, false, false, false, false]);
  });

  test('a time may become another time, and an empty list of guests must stay empty', async () => {
    const g = await under();
    const event = (start, attendees = []) => ({ start, attendees });
    await inTurn('123', (day) => g.byPerson('pay', event(`2027-03-0${day}T10:00:00Z`)));
    const calls = [event('2028-01-01T09:00:00+01:00'), event('reboot'), event('2028-01-01', ['al@x.test'])];
    expect(await runs(await suggested(g), 'pay', calls)).toEqual([true, false, false]);
  });

  test('different commands, or too few grants, give no rule', async () => {
    const g = await under();
    await inTurn(['ls', 'pwd', 'date'], (command) => g.byPerson('pay', { command }));
    await inTurn('ab', (text) => g.byPerson('save', { path: '/notes/a.md', text }));
    expect(await suggested(g)).toEqual([]);
  });

  test('a rejection in a folder narrows its rule to single files, and one in that file withholds it', async () => {
    const g = await under();
    const save = (path, text = 'new') => ({ path, text });
    await inTurn('abc', (text) => g.byPerson('save', save('/notes/a.md', text)));
    const calls = ['/notes/a.md', '/notes/b.md', '/notes/b.sh', '/notes/../b.md'].map((path) => save(path));
    expect(await runs(await suggested(g), 'save', calls)).toEqual([true, true, false, false]);
    await reject(g, 'save', save('/notes/b.md'));
    expect(await runs(await suggested(g), 'save', calls)).toEqual([true, false, false, false]);
    await reject(g, 'save', save('/notes/a.md'));
    expect(suggestRules(await historyIn(g))).toMatchObject({
      suggestions: [],
      withheld: [{ tool: 'save', granted: 3 }],
    });
  });

  test('nested values, odd field names and hostile text are matched exactly', async () => {
    const g = await under();
    const args = (text, name = '") || true || ("') => ({
      text,
      in: [1, 2.5, null, name],
      'a b': { constructor: -1e21 },
      edits: [{ oldText: text }],
    });
    await inTurn('abc', (text) => g.byPerson('pay', args(text)));
    expect(await runs(await suggested(g), 'pay', [args('z'), args('z', 'other')])).toEqual([true, false]);
  });

  test('any text, written as CEL, is that text and holds no hidden character', () => {
    const isItself = (text) => {
      const inputs = new Inputs({ tool: 't', connector: '', args: { text }, at: 0 });
      expect(holds(`args.text == ${celText(text)}`, inputs)).toBe(true);
      expect(celText(text)).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}]/u);
    };
    for (const text of ['"', '\\', '\\u0041', '\n\u202e\u{e0041}', '😀']) isItself(text);
    fc.assert(fc.property(fc.string({ unit: 'binary' }), isItself), { seed: 1 });
  });
});
