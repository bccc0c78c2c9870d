import fc from 'fast-check';
import { digest } from '../../events/chain.ts';

export const SETTINGS = { approvalTtlMs: 900_000, writeTimeoutMs: 300_000, maxPending: 1 };

/** How a tool's run ends. */
export type Ending = 'ok' | 'failure' | 'stale' | 'lost before' | 'lost after';
/** A run that is `held` or `timed out` goes on until a later step releases it. */
export type Fault = Ending | 'held' | 'timed out';
/** `reconcile` finds nothing: at once, or when a later step releases it. */
export type Blind = true | 'held';
export type Outage = 'intent refused' | 'intent unacknowledged' | 'outcome refused' | 'outcome unacknowledged';
/** What a restart deploys: the same tools, ones that say the opposite about keys, or ones with another schema. */
export type Edition = 'same' | 'rekeyed' | 'revised';

/** Steps are plain data and have no preconditions. Fields left out mean the plainest choice. */
export type Move = { handle?: number } & (
  | { do: 'request'; job: number; spelling?: number }
  | { do: 'call'; job: number; spelling?: number; fault?: Fault; outage?: Outage; blind?: Blind; inTurn?: boolean }
  | { do: 'execute'; job: number; back?: number; fault?: Fault }
  | { do: 'malform'; job: number; flaw?: number; request?: boolean }
  | { do: 'grant' | 'reject' | 'revoke'; job: number; back?: number }
  | { do: 'resolve'; job: number; back?: number; applied?: boolean; byApproval?: boolean }
  | { do: 'read'; job: number; other?: number; fault?: Fault }
  | { do: 'stale' | 'vouch'; job: number }
  | { do: 'release'; newest?: boolean; ending?: Ending }
  | { do: 'jump'; ms: number }
);
export type TrialStep =
  | Move
  | { do: 'race'; moves: Move[]; order: number }
  | { do: 'restart'; handle?: number; edition?: Edition; checkpoints?: boolean }
  | { do: 'finish'; job: number };

const one = fc.constantFrom;
const rarely = <const T>(odds: number, ...values: T[]) =>
  one<(T | undefined)[]>(...Array(odds * values.length).fill(undefined), ...values);
const weighted = <T>(...choices: [number, fc.Arbitrary<T>][]) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const { approvalTtlMs: ttl, writeTimeoutMs: timeout } = SETTINGS;
const ENDINGS = ['failure', 'failure', 'stale', 'lost before', 'lost after'] as const;

/** Most steps of a trial are about its own job, which is 0 here, so that they build on each other. */
const job = one(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 5);
const handle = rarely(2, 1);
const back = rarely(2, 1, 1, 2);
const ending = one(undefined, undefined, undefined, ...ENDINGS);
const spelling = rarely(2, 1, 2);
const fault = one(
  undefined,
  undefined,
  undefined,
  undefined,
  ...ENDINGS,
  'lost before',
  'held',
  'held',
  'held',
  'held',
);

const move = <const D extends TrialStep['do'], F>(verb: D, fields: { [K in keyof F]: fc.Arbitrary<F[K]> }) =>
  fc.record<F>(fields).map((drawn) => ({ do: verb, ...drawn }));

const call = move('call', {
  job,
  handle,
  spelling,
  fault,
  outage: rarely(15, 'intent refused', 'intent unacknowledged', 'outcome refused', 'outcome unacknowledged'),
  blind: rarely<Blind>(1, true, true, true, 'held'),
  inTurn: rarely(9, true),
});
const moves = weighted<Move>(
  [26, call],
  [5, move('request', { job, handle, spelling })],
  [2, move('execute', { job, handle, back, fault })],
  [3, move('malform', { job, handle, flaw: fc.nat(9), request: fc.boolean() })],
  [4, move('grant', { job, handle, back })],
  [2, move('reject', { job, handle, back })],
  [2, move('revoke', { job, handle, back })],
  [8, move('resolve', { job, handle, back, applied: fc.boolean(), byApproval: rarely(2, true) })],
  [
    7,
    move('read', {
      job,
      handle,
      other: rarely(1, 0, 1, 2, 3, 4),
      fault: rarely(2, 'held', 'held', 'failure', 'stale'),
    }),
  ],
  [2, move('stale', { job, handle })],
  [2, move('vouch', { job, handle })],
  [9, move('release', { newest: fc.boolean(), ending })],
  [7, move('jump', { ms: one(1, timeout - 1, timeout, timeout, timeout, ttl - 1, ttl, -60_000, -60_001, -ttl) })],
);

const race = (pair: fc.Arbitrary<Move[]>) => move('race', { moves: pair, order: fc.nat(9999) });
const single = weighted<TrialStep>(
  [200, moves],
  [3, race(fc.tuple(moves, moves))],
  [3, race(fc.tuple(call, call))],
  [6, move('restart', { handle, edition: rarely(1, 'rekeyed', 'rekeyed', 'revised'), checkpoints: rarely(2, true) })],
  // This one waits for the guard's own timer, for a real millisecond.
  [1, move('call', { job, handle, fault: one('timed out') })],
);

const about = (...steps: Move[]) => job.map((job) => steps.map((step) => ('job' in step ? { ...step, job } : step)));
const ask: Move = { do: 'request', job: 0 };
const hang: Move = { do: 'call', job: 0, fault: 'held', blind: true };
const lose: Move = { do: 'call', job: 0, fault: 'lost after' };
const settle: Move = { do: 'resolve', job: 0, applied: true };
const wait: Move = { do: 'jump', ms: timeout };
const release = move('release', { newest: one(true), ending });

/** Deep states lie behind runs of steps that chance seldom puts together. */
const phrase = weighted<TrialStep[]>(
  [80, single.map((step) => [step])],
  [10, about(ask, { do: 'grant', job: 0 })],
  [3, about(hang, wait)],
  [1, fc.tuple(about(lose, { do: 'call', job: 0, blind: 'held' }, settle), release).map((steps) => steps.flat())],
  [3, fc.tuple(about(hang, wait), release).map((steps) => steps.flat())],
  [
    1,
    fc
      .tuple(about({ do: 'read', job: 0, fault: 'held' }, { do: 'stale', job: 0 }), release)
      .map((steps) => steps.flat()),
  ],
);

const BATCH = 16;
const phrases = fc.noBias(fc.array(phrase, { minLength: 25, maxLength: 60 }));

/** With one process, a race is two moves in a row. */
const solo = (step: TrialStep): TrialStep[] =>
  step.do === 'race' ? step.moves.flatMap(solo) : ['handle' in step && step.handle ? { ...step, handle: 0 } : step];

/**
 * Endless trials, each about the next of the target's jobs, and each ending in a demand for progress. Every other round
 * of the jobs has two processes.
 */
export function* trialsOf(seed: number, jobs: number): Generator<TrialStep[], never> {
  for (let count = 0; ; ) {
    const batchSeed = Number.parseInt(digest(`${seed} ${count}`).slice(0, 7), 16);
    for (const drawn of fc.sample(phrases, { seed: batchSeed, numRuns: BATCH })) {
      const own = count++;
      const aim = <S extends TrialStep>(step: S): S => {
        if (step.do === 'race') return { ...step, moves: step.moves.map(aim) };
        return 'job' in step ? { ...step, job: (step.job + own) % jobs } : step;
      };
      const steps = [...drawn.flat(), { do: 'finish', job: 0 } as const].map(aim);
      yield Math.floor(own / jobs) % 2 === 0 ? steps : steps.flatMap(solo);
    }
  }
}
