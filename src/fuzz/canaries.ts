import type { AnyStateMachine } from 'xstate';
import { z } from 'zod';
import type { Row, Store } from '../../events/stores/store.ts';
import { approvalMachine as approval } from '../../machines/guard/approval.ts';
import { freshnessMachine as freshness } from '../../machines/guard/freshness.ts';
import { MACHINES, type Machines } from '../../machines/guard/rules.ts';
import { writeMachine as write } from '../../machines/guard/write.ts';
import type { RuleName } from '../audit/checks/finding.ts';
import { rowAfter, STREAM } from './audited-log.ts';
import { sample, sampleTools } from './sample.ts';
import { type Counterexample, counterexample } from './search.ts';
import { trialsOf } from './steps.ts';
import type { FuzzTarget } from './target.ts';
import { play } from './trial.ts';

/** A guard with one part swapped for a broken one. That of a rule must be caught breaking that rule. */
export type Canary = { name: string; rule?: RuleName; target: FuzzTarget };

export const MAX_STEPS = 10;
const MAX_COMMANDS = 200_000;

const withMachines = (broken: Machines): Partial<FuzzTarget> => ({ machines: { ...MACHINES, ...broken } });

/** A store that treats appends which end in a `type` of event in its own way. */
const withStore = (type: string, append: (sound: Store, rows: readonly Row[], last: Row) => Promise<boolean>) => ({
  store: (sound: Store): Store => ({
    ...sound,
    append(rows, sync) {
      const last = rows.at(-1);
      return last?.type === type ? append(sound, rows, last) : sound.append(rows, sync);
    },
  }),
});

const BREAKS: Record<RuleName, Partial<FuzzTarget>> = {
  // An approval covers every call of its tool.
  'exact scope': withMachines({
    approval: approval.provide({
      guards: { sameScope: ({ context, event }) => 'tool' in event && event.tool === context.tool },
    }),
  }),
  'valid scope': { tools: sampleTools({ object: z.looseObject }) },
  'same instant': { tools: sampleTools({ time: z.string() }) },
  // Each request grants itself.
  'people decide': withStore('approval.requested', (sound, rows, last) => {
    const json = JSON.stringify({ id: JSON.parse(last.json).id, by: 'nobody' });
    return sound.append([...rows, rowAfter(last, { at: last.at, type: 'approval.granted', json })], true);
  }),
  // The loser of a race is appended all the same.
  'single use': withStore('write.started', async (sound, rows, last) => {
    if (await sound.append(rows, true)) return true;
    const head = (await sound.read(STREAM, 0, Number.POSITIVE_INFINITY)).at(-1) ?? last;
    return sound.append([rowAfter(head, last)], true);
  }),
  // An approval lasts one millisecond too long.
  'still valid': withMachines({
    approval: approval.provide({
      guards: {
        lapsed: ({ context: { since, ttlMs }, event: { at } }) => at > since + ttlMs || at < since - 60_000,
      },
    }),
  }),
  // A read counts though the caller has not seen it.
  'fresh read': withMachines({
    freshness: freshness.provide({
      guards: {
        covered: ({ context, event }) =>
          freshness.resolveState({ value: 'reread', context }).can({ ...event, type: 'WRITE', seen: Infinity }),
      },
    }),
  }),
  // The intent is stored, and the guard is told that it lost a race.
  'inert refusal': withStore('write.started', (sound, rows) => sound.append(rows, true).then(() => false)),
  // The intent is acknowledged and never stored.
  'intent first': withStore('write.started', async () => true),
  // A key that is honoured now is trusted, though it was not at the first attempt.
  'honest unknown': withMachines({
    write: write.provide({ guards: { honoursKey: ({ event }) => 'keyed' in event && event.keyed } }),
  }),
  // A write whose process died is running for ever.
  progress: withMachines({ write: write.provide({ guards: { overdue: () => false } }) }),
};

/** Whether `guard`, which may be made of `and` and `not`, holds `not(name)`. */
function negates(guard: unknown, name: string): boolean {
  if (typeof guard !== 'function' || !('guards' in guard) || !Array.isArray(guard.guards)) return false;
  return guard.guards.some((inner) => (inner === name ? guard.name === 'not' : negates(inner, name)));
}

/** Each named guard in turn gives whichever answer lets a step through. */
function guardCanaries(machine: AnyStateMachine): Canary[] {
  const transitions = Object.values(machine.states).flatMap((state) => [...state.transitions.values()].flat());
  return Object.keys(machine.implementations.guards).map((name) => {
    const answer = !transitions.some(({ guard }) => negates(guard, name));
    const broken = machine.provide({ guards: { [name]: () => answer } });
    return { name: `${machine.id}.${name}`, target: { ...sample, ...withMachines({ [machine.id]: broken }) } };
  });
}

export const canaries: Canary[] = [
  // The keys of BREAKS are the rules.
  ...(Object.keys(BREAKS) as RuleName[]).map((rule) => ({ name: rule, rule, target: { ...sample, ...BREAKS[rule] } })),
  ...Object.values(MACHINES).flatMap(guardCanaries),
];

/** The ordinary trials and oracle, until a counterexample shrinks far enough. Else the shortest found, if any. */
export async function hunt({ rule, target }: Canary, seed: number): Promise<Counterexample | undefined> {
  let best: Counterexample | undefined;
  const trials = trialsOf(seed, target.jobs.length);
  for (let tried = 0; tried < MAX_COMMANDS && !(best && best.steps.length <= MAX_STEPS); ) {
    const steps = trials.next().value;
    const { log, played } = await play(target, steps);
    tried += played;
    if (!log.violation || log.violation.rule !== (rule ?? log.violation.rule)) continue;
    const found = await counterexample(target, steps.slice(0, played), log.violation.rule);
    if (!best || found.steps.length < best.steps.length) best = found;
  }
  return best;
}
