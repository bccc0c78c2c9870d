import fc from 'fast-check';
import type { JsonObject } from '../../events/json.ts';
import type { Limit } from '../../events/rule-set.ts';
import { oneOf, rarely } from './odds.ts';
import type { DrawnRule } from './steps.ts';

// Users' rules that mean something for any tool. Their periods are lengths by which the clock jumps.

const IN_DOUBT = 'args.no_such_field == 1';
const CONDITIONS = [
  IN_DOUBT,
  IN_DOUBT,
  'size(args) > 2',
  'recipients.all(a, known(a))',
  'recipients.exists(a, !known(a))',
  'before < 2',
  'now.getMinutes() < 5',
];

const per = oneOf('5m', '15m', '1h', '1d');
const limit = fc.oneof<fc.Arbitrary<Limit>[]>(
  fc.record({ count: oneOf(0, 1, 1, 1, 2), per }),
  fc.record({ sum: oneOf('0.1', '0.2', 'size(args)', 'before', '-1'), max: oneOf(0.3, 4), per }),
);

const after = fc.record({
  of: oneOf('read', 'write', 'any call'),
  when: rarely(2, ...CONDITIONS),
  within: oneOf(undefined, '5m', '5m', '15m'),
});

const machine = oneOf<JsonObject[]>(
  // One write for each read.
  { initial: 'unread', states: { unread: { on: { READ: 'read' } }, read: { on: { WRITE: 'unread' } } } },
  // No write after a read.
  { initial: 'clean', states: { clean: { on: { READ: 'exposed', WRITE: 'clean' } }, exposed: { type: 'final' } } },
  // A write leads to one of two states, and nobody can tell which until the next read.
  {
    initial: 'open',
    states: {
      open: { on: { WRITE: [{ guard: IN_DOUBT, target: 'shut' }, { target: 'open' }] } },
      shut: { on: { READ: 'open' } },
    },
  },
  // Every other write must be to strangers.
  {
    initial: 'any',
    states: {
      any: { on: { WRITE: 'passing' } },
      passing: { always: 'strangers' },
      strangers: { on: { WRITE: { guard: 'recipients.all(a, !known(a))', target: 'any' } } },
    },
  },
);

const sometimes = <T>(odds: number, arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ weight: odds, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });

export const ruleName = oneOf('first', 'second', 'third');

const rule = (then: fc.Arbitrary<DrawnRule['then']>): fc.Arbitrary<DrawnRule> =>
  fc.record({
    name: ruleName,
    then,
    tool: rarely(1, 'own', 'pattern'),
    when: rarely(2, ...CONDITIONS),
    limit: sometimes(1, limit),
    after: sometimes(3, after),
    machine: sometimes(3, machine),
  });

/** Up to three rules. Most sets have an `allow`, since the others matter most where they must beat one. */
export const ruleSet: fc.Arbitrary<DrawnRule[]> = fc
  .tuple(rule(oneOf('allow')), fc.array(rule(oneOf('allow', 'ask', 'deny')), { maxLength: 2 }), fc.nat(5))
  .map(([allow, others, place]) => (place > 4 ? others : others.toSpliced(place, 0, allow)))
  .map((rules) => [...new Map(rules.map((each) => [each.name, each])).values()]);
