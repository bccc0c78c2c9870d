import { and, assign, not, or, type SnapshotFrom, setup } from 'xstate';
import type { Reason, SignedRules } from '../../events/rule-events.ts';
import type { UserRule } from '../../events/rule-set.ts';
import { DAY_MS } from '../../events/time.ts';
import { instanceOf, type Known } from '../guard/known.ts';

/** The rules in force. `connector` is the conversation's name, and is empty in a simulation. */
export type Rulebook = SignedRules & {
  setAt: number;
  connector: string;
  /** Whether they were set for the whole store. */
  storeWide: boolean;
  /** The store whose commands were last copied. */
  storeId?: string;
  /** The positions up to which that store's commands, and its connectors' activity, have been copied to this log. */
  copied: number;
  heard: number;
};

/** What one rule that names a write's tool says of it. `applies` is undefined if that cannot be worked out. */
export type Opinion = { rule: UserRule; applies: boolean | undefined; why: Reason['why'] };

/** What has become of a scope before. `unrehearsed` marks a dry run that can wait, of a tool that no person has rehearsed. */
export type Past = { declined: boolean; unsettled: boolean; unrehearsed: boolean; doneAt?: number };

type StorePlace = { id: string; seq: number };

type RulebookEvent =
  | { type: 'SET'; set: Omit<Rulebook, 'storeId' | 'copied' | 'heard'>; store?: StorePlace }
  | { type: 'FOLLOW_STORE'; store?: StorePlace; heard?: number }
  | { type: 'ASK'; opinions: Opinion[] }
  | { type: 'GRANT'; opinions: Opinion[]; past: Past; at: number }
  | { type: 'WRITE'; opinions: Opinion[]; grantedBy: 'person' | 'rule' | 'nobody' };

const some =
  (then: UserRule['then'], applies: Opinion['applies']) =>
  ({ event }: { event: RulebookEvent }): boolean =>
    'opinions' in event && event.opinions.some((each) => each.rule.then === then && each.applies === applies);

export const wasDoneRecently = ({ doneAt = -Infinity }: Past, at: number): boolean => at < doneAt + DAY_MS;

const set = { target: 'inForce', actions: ['putInForce', 'notePositions'] } as const;

/** Which rule wins: `deny` beats `ask`, and `ask` beats `allow`. A conversation has one instance. */
export const rulebookMachine = setup({
  types: {} as { context: Rulebook; events: RulebookEvent },
  guards: {
    denyApplies: some('deny', true),
    denyInDoubt: some('deny', undefined),
    askApplies: some('ask', true),
    askInDoubt: some('ask', undefined),
    allowApplies: some('allow', true),
    declinedBefore: ({ event }) => event.type === 'GRANT' && event.past.declined,
    outcomeUnknown: ({ event }) => event.type === 'GRANT' && event.past.unsettled,
    doneRecently: ({ event }) => event.type === 'GRANT' && wasDoneRecently(event.past, event.at),
    unrehearsed: ({ event }) => event.type === 'GRANT' && event.past.unrehearsed,
    personDecides: ({ event }) => event.type === 'WRITE' && event.grantedBy === 'person',
    needsNoApproval: ({ event }) => event.type === 'WRITE' && event.grantedBy === 'nobody',
  },
  actions: {
    putInForce: assign(({ event }) => (event.type === 'SET' ? { never: undefined, ...event.set } : {})),
    notePositions: assign(({ context, event }) => {
      if ('heard' in event) return { heard: event.heard };
      if (!('store' in event && event.store)) return {};
      const { id, seq } = event.store;
      return { storeId: id, copied: seq, heard: id === context.storeId ? context.heard : 0 };
    }),
  },
}).createMachine({
  id: 'rules',
  description: "Which of the users' rules wins: deny beats ask, and ask beats allow.",
  context: { rules: [], by: '', setAt: 0, connector: '', storeWide: false, copied: 0, heard: 0 },
  initial: 'none',
  states: {
    none: { description: 'A person decides every write that needs approval.', on: { SET: set } },
    inForce: {
      description: 'A rule in doubt never allows, and does deny or ask.',
      on: {
        ASK: { guard: and([not('denyApplies'), not('denyInDoubt')]), target: 'inForce' },
        GRANT: {
          guard: and([
            'allowApplies',
            not('denyApplies'),
            not('denyInDoubt'),
            not('askApplies'),
            not('askInDoubt'),
            not('declinedBefore'),
            not('outcomeUnknown'),
            not('doneRecently'),
            not('unrehearsed'),
          ]),
          target: 'inForce',
        },
        WRITE: {
          guard: and([
            not('denyApplies'),
            not('denyInDoubt'),
            or(['personDecides', and([not('askApplies'), not('askInDoubt'), or(['needsNoApproval', 'allowApplies'])])]),
          ]),
          target: 'inForce',
        },
        SET: set,
        FOLLOW_STORE: { actions: 'notePositions' },
      },
    },
  },
});

export const THE_RULEBOOK = '';

export const rulebookSnapshotOf = (known: Known): SnapshotFrom<typeof rulebookMachine> =>
  instanceOf(known, rulebookMachine, THE_RULEBOOK);
export const rulebookOf = (known: Known): Rulebook => rulebookSnapshotOf(known).context;
export const hasRules = (known: Known): boolean => rulebookOf(known).rules.length > 0;
