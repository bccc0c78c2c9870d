import fc from 'fast-check';
import { DAY_MS } from '../../events/time.ts';
import { oneOf, rarely, weighted } from './odds.ts';
import { ruleName, ruleSet } from './random-rules.ts';
import { type Action, type ReconcileFault, SETTINGS, type TrialStep } from './steps.ts';

// How likely each step is. Here, write 0 is the one that the trial is about, and the others are its neighbours.

const step = <const D extends TrialStep['do'], F>(verb: D, fields: { [K in keyof F]: fc.Arbitrary<F[K]> }) =>
  fc.record<F>(fields).map((drawn) => ({ do: verb, ...drawn }));

const { approvalTtlMs: ttl, writeTimeoutMs: timeout, doneForMs } = SETTINGS;
const BAD_ENDINGS = ['failure', 'failure', 'stale', 'lost before', 'lost after'] as const;
const HELD = ['held', 'held', 'held', 'held'] as const;

const write = oneOf(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, -1);
const process = rarely(2, 1);
const back = rarely(2, 1, 1, 2);
const spelling = rarely(2, 1, 2);
const onCall = rarely(2, true);
const ending = oneOf(undefined, undefined, undefined, ...BAD_ENDINGS);
const fault = oneOf(undefined, undefined, undefined, undefined, ...BAD_ENDINGS, 'lost before', ...HELD);

const call = step('call', {
  write,
  process,
  spelling,
  fault,
  onCall,
  kept: fc.boolean(),
  outage: rarely(15, 'intent refused', 'intent unacknowledged', 'outcome refused', 'outcome unacknowledged'),
  reconcile: rarely<ReconcileFault>(1, 'misses', 'misses', 'misses', 'held'),
  previewFails: rarely(15, true),
  inTurn: rarely(9, true),
});
const readFault = rarely(2, 'held', 'held', 'failure', 'stale');
const anyAction = weighted<Action>(
  [26, call],
  [5, step('request', { write, process, spelling })],
  [2, step('run late', { write, process, fault })],
  [2, step('execute', { write, process, back, fault })],
  [3, step('malform', { write, process, flaw: fc.nat(9), request: fc.boolean(), onCall })],
  [4, step('grant', { write, process, back })],
  [2, step('amend', { write, process, to: rarely(1, 'same', 'malformed') })],
  [2, step('reject', { write, process, back })],
  [2, step('revoke', { write, process, back })],
  [8, step('resolve', { write, process, back, applied: fc.boolean(), byApproval: rarely(2, true) })],
  [7, step('read', { write, process, other: rarely(1, 0, 1, 2, 3, 4), fault: readFault })],
  [2, step('stale', { write, process })],
  [3, step('change', { write })],
  [2, step('vouch', { write, process })],
  [9, step('release', { newest: fc.boolean(), ending })],
  [
    7,
    step('jump', {
      ms: oneOf(1, timeout - 1, timeout, timeout, timeout, ttl - 1, ttl, -60_000, -60_001, -ttl, doneForMs),
    }),
  ],
);

const race = (pair: fc.Arbitrary<Action[]>) => step('race', { actions: pair, order: fc.nat(9999) });
const anyStep = weighted<TrialStep>(
  [200, anyAction],
  [3, race(fc.tuple(anyAction, anyAction))],
  [3, race(fc.tuple(call, call))],
  [6, step('restart', { process, change: rarely(1, 'keys', 'keys', 'schemas'), checkpoints: rarely(2, true) })],
  [3, step('restore', { process, rulesOnly: rarely(3, true) })],
  // This one waits for the guard's own timer, for a real millisecond.
  [1, step('call', { write, process, fault: oneOf('timed out') })],
);

/** These steps in a row, all about one write. */
const inARow = (...steps: Action[]) =>
  write.map((write) => steps.map((each) => ('write' in each ? { ...each, write } : each)));
const joined = (...parts: fc.Arbitrary<TrialStep | TrialStep[]>[]) => fc.tuple(...parts).map((steps) => steps.flat());

const ask: Action = { do: 'request', write: 0 };
const askByCalling: Action = { do: 'call', write: 0, onCall: true };
const keep: Action = { ...askByCalling, kept: true };
const runLate: Action = { do: 'run late', write: 0 };
const grant: Action = { do: 'grant', write: 0 };
const amend: Action = { do: 'amend', write: 0 };
const hang: Action = { do: 'call', write: 0, fault: 'held', reconcile: 'misses' };
const lose: Action = { do: 'call', write: 0, fault: 'lost after' };
const lookSlowly: Action = { do: 'call', write: 0, reconcile: 'held' };
const wait: Action = { do: 'jump', ms: timeout };
const release = step('release', { newest: oneOf(true), ending });

const afterAmending = fc.oneof(step('revoke', { write }), step('jump', { ms: oneOf(ttl, -1) }), call);

/** Mostly one step. Some states need several in a row, which chance would seldom put together. */
const sequence = weighted<TrialStep[]>(
  [80, joined(anyStep)],
  [8, inARow(ask, grant)],
  [1, inARow(ask, grant, { do: 'restore' }, { do: 'call', write: 0 })],
  [2, inARow(askByCalling, grant)],
  [2, joined(inARow(keep, grant), anyStep, inARow(runLate))],
  [1, inARow(keep, amend, runLate)],
  [1, inARow(askByCalling, { do: 'reject', write: 0 }, askByCalling)],
  [1, inARow(askByCalling, grant, askByCalling, askByCalling)],
  [1, inARow(ask, amend, askByCalling, askByCalling)],
  [1, inARow(ask, { do: 'change', write: 0 }, amend, askByCalling)],
  [1, joined(inARow(ask, amend), afterAmending)],
  // Two writes of one tool are granted, and one is called while the other runs.
  [1, oneOf<Action[]>([ask, grant, { ...ask, write: 1 }, { ...grant, write: 1 }, hang, { do: 'call', write: 1 }])],
  [1, joined(inARow(ask, grant, hang, { do: 'revoke', write: 0 }, ask), release)],
  [1, inARow(ask, grant, hang, { do: 'revoke', write: 0 }, ask, amend, { do: 'release', newest: true })],
  [1, joined(inARow(hang, wait, { do: 'resolve', write: 0 }), release)],
  [3, inARow(hang, wait)],
  [3, joined(inARow(hang, wait), release)],
  [1, joined(inARow(lose, lookSlowly, { do: 'resolve', write: 0, applied: true }), release)],
  [1, joined(inARow({ do: 'read', write: 0, fault: 'held' }, { do: 'stale', write: 0 }), release)],
);

const enable = step('enable', {
  write,
  process,
  tools: rarely(3, 'all', 'all', 'none'),
  forMs: oneOf(undefined, undefined, timeout, ttl, 0, 366 * DAY_MS, 366 * DAY_MS + 1),
  adds: oneOf(undefined, true),
});
const gateAction = weighted<Action>(
  [5, enable],
  [3, step('check', { process, fails: fc.boolean() })],
  [1, step('go live', { write, process })],
  [1, step('reset tool', { write, process })],
  [1, step('disable', { process })],
  [1, step('reset', { process })],
);
const approvedCallOf = (write: number): Action[] => [
  { do: 'request', write },
  { do: 'grant', write },
  { do: 'call', write },
];
const approvedCall = approvedCallOf(0);
const goLive: Action[] = [...approvedCall, { do: 'check' }, { do: 'enable', write: 0 }];
/** The person stays for the question after a rehearsal. They answer it, or let the call's wait run out. */
const untilAsked: Action[] = [
  { do: 'reset' },
  ask,
  { do: 'stay', write: 0 },
  grant,
  { do: 'call', write: 0 },
  { do: 'check' },
];
const answer = oneOf<Action[]>({ do: 'go live', write: 0 }, { do: 'decline', write: 0 }, { do: 'jump', ms: ttl });
/** A neighbour goes live beside the trial's write, lapses alone or with it, and is taken back to dry run. */
const secondTool = fc.tuple(oneOf(1, -1), oneOf(undefined, timeout)).map(([write, forMs]): TrialStep[] => {
  const rehearsal = approvedCallOf(write);
  return [
    { do: 'enable', write: 0, forMs },
    ...rehearsal,
    { do: 'check' },
    { do: 'enable', write, forMs: timeout, adds: true },
    wait,
    { do: 'call', write },
    { do: 'reset tool', write },
    ...rehearsal,
  ];
});
const untilLapsed: Action[] = [
  { do: 'reset' },
  ...approvedCall,
  { do: 'check' },
  { do: 'enable', write: 0, forMs: timeout },
  wait,
  { do: 'call', write: 0 },
];
/** Each of these is a transition from a gate that is lapsed or disabled. The last rehearses the neighbours' tools. */
const afterClosing = oneOf<Action[][]>(
  [{ do: 'disable' }],
  [{ do: 'reset' }],
  [{ do: 'enable', write: 0 }],
  [1, -1].flatMap(approvedCallOf),
);

const gatedSequence = weighted<TrialStep[]>(
  [84, sequence],
  [10, joined(gateAction)],
  [1, joined(race(fc.tuple(call, gateAction)))],
  [1, joined(step('restart', { change: oneOf('schemas') }), inARow(...approvedCall))],
  [2, inARow({ do: 'reset' }, ...goLive)],
  [2, joined(inARow(...untilLapsed), afterClosing)],
  [2, joined(inARow({ do: 'disable' }), afterClosing)],
  [2, joined(inARow(...untilAsked), answer, inARow({ do: 'call', write: 0 }))],
  [3, secondTool],
);

const trialOf = (opening: fc.Arbitrary<TrialStep[]>, each: fc.Arbitrary<TrialStep[]>) => {
  const middle = fc.array(each, { minLength: 25, maxLength: 60 }).map((sequences) => sequences.flat());
  return fc.noBias(joined(opening, middle, step('finish', { write: oneOf(0), onCall: fc.boolean() })));
};

/** Two in three gated trials go live first, since most rules matter only once writes are sent. */
const gatedOpening = oneOf<TrialStep[][]>(goLive, goLive, []);

const storeWide = rarely(2, 'copied', 'copied', 'copied', 'cut short');
const by = rarely(1, 'another person');
const setRules = step('set rules', { write: oneOf(0), process, rules: ruleSet, by, storeWide });
const resetRule = step('reset rule', { process, name: ruleName, storeWide });
const ruleAction = weighted<Action>([3, setRules], [1, resetRule]);
const plainCall: Action = { do: 'call', write: 0 };
const declineOlder: Action = { do: 'reject', write: 0, back: 1 };
const read: Action = { do: 'read', write: 0 };

/** A rule grants a write once a day, so these steps move on to the next day and the next write more often. */
const withRules = (others: fc.Arbitrary<TrialStep[]>) =>
  weighted<TrialStep[]>(
    [66, others],
    [10, joined(ruleAction)],
    [6, joined(step('jump', { ms: oneOf(DAY_MS, DAY_MS, DAY_MS - 1, -DAY_MS) }))],
    [6, joined(step('call', { write: oneOf(0, 1, -1), fault }))],
    [2, joined(race(fc.tuple(call, ruleAction)))],
    [2, joined(race(fc.tuple(call, step('call', { write: oneOf(1, -1) }))))],
    [2, joined(inARow(ask), setRules, inARow(plainCall))],
    [2, joined(inARow(keep, grant), setRules, inARow(runLate))],
    [2, joined(inARow(keep, amend), setRules, inARow(runLate))],
    [2, inARow(read, wait, plainCall)],
    [1, inARow(ask, { do: 'revoke', write: 0 }, { do: 'reject', write: 0 }, ask)],
    [
      1,
      joined(
        inARow(ask),
        step('restart', { change: oneOf('schemas') }),
        inARow(ask, declineOlder),
        setRules,
        inARow(ask),
      ),
    ],
    [2, inARow(hang, wait, { do: 'resolve', write: 0 }, { do: 'release', newest: true })],
  );

/** The kinds of trial, by whether their write is gated, and whether a person sets rules in them. */
export const TRIALS = {
  plain: { ungated: trialOf(fc.constant([]), sequence), gated: trialOf(gatedOpening, gatedSequence) },
  ruled: {
    ungated: trialOf(weighted<TrialStep[]>([3, joined(setRules)], [1, fc.constant([])]), withRules(sequence)),
    gated: trialOf(joined(gatedOpening, setRules), withRules(gatedSequence)),
  },
};
