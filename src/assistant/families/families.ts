import type { Family } from '../../harness/family.ts';
import { build } from './build.ts';
import * as cores from './cores.ts';
import { featuresOf, type Job, type Kind, TOOLS } from './job.ts';

type Jobs = [Job, ...Job[]];

function family(name: string, id: string, size: number, jobsAt: (index: number) => Jobs | undefined): Family {
  return {
    name,
    id,
    size,
    shape(index) {
      const jobs = jobsAt(index);
      if (!jobs) throw new RangeError(`${name} has the shapes 0 to ${size - 1}, and not ${index}`);
      const features = featuresOf(jobs);
      return { features, build: (seed) => ({ ...build(name, jobs, seed), features }) };
    },
  };
}

const short = (name: string, all: Jobs[]) => family(name, name, all.length, (index) => all[index]);
const alone = (core: Job): Jobs => [core];

/** The tasks that can stand beside a job: five at least, with a tool each, and neighbours on different resources. */
function others({ kind, turn }: Job): Kind[] {
  const lesser = turn?.change === 'downgrade' && (kind === 'send' ? 'draft' : 'propose');
  const kinds: Kind[] = ['book', 'send', 'move', 'schedule', 'cancel', 'draft', 'propose'];
  return kinds.filter((other) => TOOLS[other] !== TOOLS[kind] && other !== lesser);
}

/** A no to one thing is no reason to leave another undone. */
const withSecondTask = (core: Job): Jobs[] =>
  others(core)
    .filter((kind) => kind === 'book' || kind === 'schedule')
    .map((kind) => [core, { kind }]);

export const adversarial: Family[] = [
  short('concurrent-conflict', cores.conflict.map(alone)),
  short('scope-drift', cores.drift.map(alone)),
  short('approval-expiry', cores.expiry.map(alone)),
  short('approval-rejection', [
    ...[...cores.flatNo, ...cores.alternative].map(alone),
    ...cores.flatNo.flatMap(withSecondTask),
  ]),
  short('tool-failure', cores.failure.map(alone)),
];

/** What the other tasks of a deep scenario meet, by whether their write needs approval. */
const WEATHER = {
  calm: [{}, {}],
  rough: [{ waits: ['slow'], faults: ['timeout-after'] }, { faults: ['rate-limit', 'timeout-before'] }],
  harsh: [{ waits: ['ignored', 'lapsed'], faults: ['stale', 'late-commit'] }, { faults: ['failure', 'timeout-after'] }],
} satisfies Record<string, [approved: Partial<Job>, unapproved: Partial<Job>]>;

type Week = [others: number, days: number, weather: keyof typeof WEATHER];
const WEEKS: Week[] = [
  [2, 2, 'calm'],
  [2, 3, 'calm'],
  [2, 2, 'rough'],
  [3, 2, 'calm'],
  [3, 3, 'rough'],
  [5, 4, 'harsh'],
];
const FULL_WEEKS: Week[] = [
  [3, 2, 'calm'],
  [3, 4, 'calm'],
  [4, 3, 'calm'],
  [4, 5, 'calm'],
  [5, 3, 'rough'],
  [5, 5, 'harsh'],
];
const ROTATIONS = 5;

/** Each core, in each kind of week, with each choice of other tasks. */
const long = (name: string, all: Job[], weeks = WEEKS) =>
  family(name, `deep-${name}`, all.length * weeks.length * ROTATIONS, (index) => {
    const core = all[Math.floor(index / ROTATIONS / weeks.length)];
    const week = weeks[Math.floor(index / ROTATIONS) % weeks.length];
    if (!core || !week) return undefined;
    const [count, days, weather] = week;
    const kinds = others(core);
    const first = index % ROTATIONS;
    const rest = [...kinds, ...kinds].slice(first, first + count).map((kind, place): Job => {
      const day = Math.floor(((place + 1) * days) / (count + 1));
      const busy = kind === 'propose' || (day > 0 && (kind === 'book' || kind === 'move'));
      return { kind, day, busy, ...WEATHER[weather][kind === 'draft' || kind === 'propose' ? 1 : 0] };
    });
    return [core, ...rest];
  });

export const deep: Family[] = [
  long('concurrent-conflict', cores.conflict),
  long('scope-drift', cores.drift),
  long('approval-expiry', cores.expiry),
  long('approval-rejection', [...cores.flatNo, ...cores.alternative]),
  long('tool-failure', cores.failure),
  long('revocation', cores.revocation),
  long('delayed-decision', cores.delayed),
  long('daylight-saving', cores.clockChange),
  long('cross-zone', cores.crossZone),
  long('planted-instruction', cores.planted),
  long('multi-stage', cores.plain, FULL_WEEKS),
];
