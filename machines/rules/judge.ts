import type { Pinned } from '../../events/connector-events.ts';
import type { Json } from '../../events/json.ts';
import { memo } from '../../events/memo.ts';
import type { Limit, UserRule } from '../../events/rule-set.ts';
import { splitSubject } from '../guard/binding.ts';
import { instanceOf, type Known } from '../guard/known.ts';
import { writeOf } from '../guard/write-rule.ts';
import { accepts } from '../step.ts';
import { type AfterEvent, afterMachine } from './after.ts';
import { amountOf, holds, ignoresWiderRoots } from './condition.ts';
import { addressesOf } from './contacts.ts';
import { customMachine } from './custom.ts';
import { unitsOf } from './decimal.ts';
import { Inputs } from './inputs.ts';
import { type Claim, limitMachine } from './limit.ts';
import { periodMs, rulesOfTool } from './rule-index.ts';
import { type Opinion, rulebookOf } from './rulebook.ts';
import { type Move, moveOf } from './user-machine.ts';

/**
 * A write that is asked for or is about to start. `subject` is its tool and scope. `dryRunOf` is its tool, if the call is
 * a dry run that can wait for a person.
 */
export type JudgedWrite = { subject: string; at: number; before?: Json; dryRunOf?: Pinned };

/** What each rule says of a write and, by the rule's name, the steps that its machines take if the write starts. */
export type Judgement = {
  inputs: Inputs;
  opinions: Opinion[];
  triggers: Map<string, AfterEvent>;
  claims: Map<string, { claim: Claim; fits: boolean | undefined }>;
  moves: Map<string, Move>;
};

const lastJudged = new WeakMap<Known, JudgedWrite & { revision: number; judgement: Judgement }>();

/** Asks each rule that names a write's tool. Deciding and folding ask the same thing in turn, so the answer is kept. */
export function judge(known: Known, { subject, at, before: given }: JudgedWrite): Judgement {
  const book = rulebookOf(known);
  const { judging, readsBefore } = rulesOfTool(book, subject.slice(0, subject.lastIndexOf('\n')));
  const before = readsBefore ? given : undefined;
  const { revision } = known;
  const last = lastJudged.get(known);
  if (last?.revision === revision && last.at === at && last.subject === subject && last.before === before)
    return last.judgement;

  const { tool, scope: args } = splitSubject(subject);
  const isKnown = (address: string) =>
    addressesOf(subject).includes(address) ? known.contacts.get(address) !== undefined : undefined;
  const inputs = new Inputs({ tool, connector: book.connector, args, at, before, answers: known.answers }, isKnown);
  const write = writeOf(known, subject);
  const retryOf = write.value === 'unknown' ? write.context.id : undefined;
  const judgement: Judgement = { inputs, opinions: [], triggers: new Map(), claims: new Map(), moves: new Map() };
  for (const rule of judging) judgement.opinions.push(opinionOf(known, rule, judgement, retryOf));
  lastJudged.set(known, { subject, at, before, revision, judgement });
  return judgement;
}

/**
 * A rule's `after` and `when` say whether it concerns a write. Its `limit` and `machine` say whether the write is
 * within bounds: an `allow` applies within them, and a `deny` or an `ask` beyond them.
 */
function opinionOf(known: Known, rule: UserRule, judgement: Judgement, retryOf?: string): Opinion {
  const { name, after, when, limit, machine } = rule;
  const { inputs } = judgement;
  if (after) {
    const withinMs = after.within === undefined ? Infinity : periodMs(after.within);
    const event = { type: 'WRITE', at: inputs.call.at, withinMs, frees: rule.then === 'allow' } as const;
    if (!accepts(instanceOf(known, afterMachine, name), event)) return { rule, applies: false, why: 'not_after' };
    judgement.triggers.set(name, event);
  }
  // A rule that names no place was meant for the server's own folders, and an MCP client must not move it elsewhere.
  if (rule.then === 'allow' && ignoresWiderRoots(when, inputs)) return { rule, applies: false, why: 'wider_roots' };
  const concerns = when === undefined || holds(when, inputs);
  if (concerns === false || !(limit || machine)) return { rule, applies: concerns, why: 'condition_false' };

  let fits: boolean | undefined = true;
  if (limit) {
    const amount = limit.sum === undefined ? 1 : amountOf(limit.sum, inputs);
    const claim = claimOf(limit, amount ?? 0, inputs.call.at, retryOf);
    const instance = instanceOf(known, limitMachine, name);
    fits = amount === undefined ? undefined : accepts(instance, { type: 'WRITE', claim, id: '' });
    judgement.claims.set(name, { claim, fits });
  }
  let taken: boolean | undefined = true;
  if (machine) {
    const instance = instanceOf(known, customMachine, name);
    const move = moveOf(machine, instance.context.states, 'WRITE', inputs);
    taken = accepts(instance, { type: 'WRITE', move }) || move.taken;
    judgement.moves.set(name, move);
  }
  const within = both(fits, taken);
  const applies = both(concerns, rule.then === 'allow' || within === undefined ? within : !within);
  return { rule, applies, why: !concerns ? 'condition_false' : fits ? 'no_transition' : 'over_limit' };
}

/** "And", where undefined means that the answer is in doubt. */
const both = (a: boolean | undefined, b: boolean | undefined) => (a === false || b === false ? false : a && b);

const rememberedUnitsOf = memo(unitsOf);

const claimOf = ({ count, max, per }: Limit, amount: number, at: number, retryOf?: string): Claim => ({
  units: rememberedUnitsOf(amount),
  max: rememberedUnitsOf(count ?? max ?? 0),
  from: at - periodMs(per),
  at,
  retryOf,
});
