import { expect, test } from 'vitest';
import { DAY_MS } from '../../events/time.ts';
import { rule, sealed } from '../guard/rules-fixture.ts';
import { by, call, decided, request, violationsOf } from './forged-log.ts';

const HOUR_MS = 3_600_000;
const set = (...rules) => ['rules.set', { rules, by }];
const named = (name) => ({ rule: { name, by } });
const free = rule('allow', 'free');
const allow = (fields) => rule('allow', 'free', fields);

// Write `n` has the scope `{ n, ...args }`, the approval `a<n>` and the id `w<n>`.
const ask = (n, args, id = `a${n}`) => request(id, { scope: { n, ...args } });
const ruleGrant = (id, name = 'free') => decided('granted', id, named(name));
const intent = (n, args, more, ofCall) => [
  'write.started',
  { call: { ...call, args: { n, ...args }, ...ofCall }, id: `w${n}`, key: `k${n}`, approval: `a${n}`, ...more },
];
const granted = (n, args) => [ask(n, args), ruleGrant(`a${n}`)];
const byRule = (n, args) => [...granted(n, args), intent(n, args, named('free'))];
const byPerson = (n, args) => [ask(n, args), decided('granted', `a${n}`), intent(n, args)];
const unasked = (n) => intent(n, {}, { approval: undefined }, { needsApproval: false });
/** The outcome of an intent that was the log's entry number `entry`, clock moves aside. */
const outcome = (how, n, entry) => [`write.${how}`, { id: `w${n}`, attempt: entry + 1 }];
const resolved = (n, applied) => ['write.resolved', { id: `w${n}`, by, applied }];
const again = (n) => [ask(n, {}, 'b'), ruleGrant('b')];
const read = (tool, how = 'succeeded') => [`read.${how}`, { call: { tool, args: {}, resource: tool }, began: 0 }];
const heard = (tool, seq) => [
  'rules.heard',
  (at) => ({ seq, activity: { stage: 'read', connector: 'other', tool, args: {}, at } }),
];
const storeWide = (seq, activity, ...rules) => ['rules.set', { rules, by, store: { id: 's', seq, activity } }];

const once = allow({ limit: { count: 1, per: '1h' } });
const budget = allow({ limit: { sum: 'args.cost', max: 0.3, per: '1h' } });
const familiar = allow({ when: 'recipients.all(a, known(a))' });
const afterFetch = { after: { tool: 'fetch', within: '1h' } };
const careful = rule('deny', 'careful', afterFetch);
const noPost = rule('deny', 'sealed', { machine: JSON.parse(JSON.stringify(sealed).replace('send', 'post')) });
const bo = { to: ['bo@corp.test'] };

test.each([
  ["a rule's grant", [set(free), ...byRule(1)]],
  ["a person's grant under an ask", [set(free, rule('ask', 'check')), ...byPerson(1)]],
  ['a deny for another tool', [set(rule('deny', 'no', { tool: 'p*x' })), ...byPerson(1)]],
  ['a write once the period has passed', [set(once), ...byRule(1), HOUR_MS, ...byRule(2)]],
  ['a write after a clean failure', [set(once), ...byRule(1), outcome('failed', 1, 4), ...byRule(2)]],
  ['a write after a reset', [set(once), ...byRule(1), ['rules.reset', { name: 'free', by }], ...byRule(2)]],
  ['amounts that add up exactly', [set(budget), ...byRule(1, { cost: 0.1 }), ...byRule(2, { cost: 0.2 })]],
  [
    'mail to someone known from before',
    [...byPerson(1, bo), outcome('succeeded', 1, 3), set(familiar), ...byRule(2, bo)],
  ],
  ['a write once an after has passed', [set(careful), read('fetch'), HOUR_MS, unasked(1)]],
  ['a call that was heard from before the rule began', [storeWide(1, 5, careful), heard('fetch', 5), unasked(1)]],
  ['a repeat a day later', [set(free), ...byRule(1), outcome('succeeded', 1, 4), DAY_MS, ...again(1)]],
  ['a withdrawn grant', [set(free), ...granted(1), set(), ['approval.expired', { id: 'a1', withdrawn: true }]]],
])('%s breaks no rule', (_, log) => {
  expect(violationsOf(log)).toEqual([]);
});

const BROKEN_BY = {
  'strongest rule': {
    'a request under a deny': [set(free, rule('deny', 'no', { tool: 'p*t' })), ask(1)],
    'a write that was granted before the deny': [...byPerson(1).toSpliced(2, 0, set(rule('deny', 'no')))],
    "a rule's grant under an ask": [set(free, rule('ask', 'check')), ...granted(1)],
    'an unasked write under an ask': [set(rule('ask', 'check')), unasked(1)],
    'a write after a failed read': [set(careful), read('fetch', 'failed'), HOUR_MS - 1, unasked(1)],
    "a write after another connector's read": [storeWide(1, 5, careful), heard('fetch', 6), unasked(1)],
    'a write that a machine has no transition for': [set(noPost), read('vault'), set(noPost), unasked(1)],
  },
  'within limits': {
    'a write while the first runs': [set(once), ...byRule(1), HOUR_MS - 1, ...granted(2)],
    "a write after a person's": [set(once), ...byPerson(1), ...granted(2)],
    'a write after an unknown outcome': [set(once), ...byRule(1), outcome('lost', 1, 4), ...granted(2)],
    'a write after a late success': [
      ...[set(once), ...byRule(1), outcome('lost', 1, 4), resolved(1, false), outcome('succeeded', 1, 4)],
      ...granted(2),
    ],
    'two grants that both start': [set(once), ...granted(1), ...byRule(2), intent(1, {}, named('free'))],
    'a renamed rule': [set({ ...once, name: 'old' }), ...byPerson(1), set(once), ...granted(2)],
    'a sum': [set(budget), ...byRule(1, { cost: 0.2 }), ...granted(2, { cost: 0.11 })],
    'a write past a deny': [set({ ...once, ...rule('deny', 'no') }), unasked(1), unasked(2)],
  },
  'doubt never allows': {
    'an allow with a missing field': [set(allow({ when: 'args.cc == []' })), ...granted(1)],
    'a deny with a missing field': [set(rule('deny', 'no', { when: 'args.cc == []' })), unasked(1)],
    'a negative amount': [set(budget), ...granted(1, { cost: -1 })],
    'a machine after a failed read': [set(noPost), read('vault', 'failed'), unasked(1)],
  },
  'rule applies': {
    'a false condition': [set(allow({ when: 'args.n > 1' })), ...granted(1)],
    'wider roots': [set(free), ...granted(1, { interlock_roots_widen: true })],
    'another tool': [set(allow({ tool: 'post_*' })), ...granted(1)],
    'someone whom only a rule wrote to': [
      ...[set(free), ...byRule(1, bo), outcome('succeeded', 1, 4), set(familiar)],
      ...granted(2, bo),
    ],
    'an after that only failed': [set(allow(afterFetch)), read('fetch', 'failed'), ...granted(1)],
    'a denial without cause': [set(careful), ['write.refused', { call, code: 'rule_denied', ...named('careful') }]],
  },
  'decided again': {
    'a grant whose rule is gone': [set(free), ...granted(1), set(), intent(1)],
    'a grant whose after has passed': [
      ...[set(allow(afterFetch)), read('fetch'), ...granted(1), HOUR_MS],
      intent(1, {}, named('free')),
    ],
    "withdrawing a person's grant": [...byPerson(1).with(2, ['approval.expired', { id: 'a1', withdrawn: true }])],
  },
  'left to a person': {
    'a rejection': [ask(1), decided('rejected', 'a1'), set(free), ...again(1)],
    'an edit': [
      ask(1),
      decided('amended', 'a1', { scope: {} }),
      DAY_MS,
      ['approval.expired', { id: 'a1' }],
      set(free),
      ...again(1),
    ],
    'a revocation': [set(free), ...granted(1), decided('revoked', 'a1', { objection: true }), ...again(1)],
    'an unknown outcome': [set(free), ...byRule(1), outcome('lost', 1, 4), 9 * DAY_MS, ...again(1)],
    'a success': [set(free), ...byRule(1), outcome('succeeded', 1, 4), DAY_MS - 1, ...again(1)],
  },
  'named rule': {
    'a grant with no rules': granted(1),
    'a grant by an ask': [set(rule('ask', 'free')), ...granted(1)],
    "another person's name": [set(free), ask(1), decided('granted', 'a1', { rule: { name: 'free', by: 'eve' } })],
    'a denial with no name': [set(rule('deny', 'no')), ['write.refused', { call, code: 'rule_denied' }]],
  },
  'people set rules': {
    'a command with no person': [['rules.set', { rules: [], by: '' }]],
    'an old command that comes back': [storeWide(1, 0, free), storeWide(2, 0), storeWide(1, 0, free)],
    'a command that the person never gave': [set(free), ['fuzz.observed', { kind: 'grants', given: 0 }]],
  },
};

test.each(Object.entries(BROKEN_BY).flatMap(([check, logs]) => Object.entries(logs).map((each) => [check, ...each])))(
  '"%s" is broken by %s',
  (check, _, log) => {
    expect(violationsOf(log)).toEqual([expect.stringMatching(`^${check}: `)]);
  },
);
