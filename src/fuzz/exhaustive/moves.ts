import type { Fact } from '../../../events/event.ts';
import type { PersonDecision, Range } from '../../../events/guard-events.ts';
import {
  decideLapses,
  decideOutcome,
  decideRequest,
  decideWrite,
  factsOf,
  type WriteOutcome,
} from '../../guard/decide.ts';
import { decideByPerson } from '../../guard/decide-person.ts';
import { type Bounds, resourcesOf, type Scope, TOOLS } from './bounds.ts';
import { argsOf, attemptsOf, type Situation, subjectOfScope, TICK_MS } from './situation.ts';

/** Something that an agent, a person, a tool or the clock does. No move asks first whether it is allowed. */
export type Move = {
  words: string;
  /** A correct agent and person can do this by themselves, with no luck. */
  helps?: boolean;
  /** The scope whose call this is, or whose newest attempt this reports as a success. */
  calls?: Scope;
  succeeds?: Scope;
  /** What happens outside the log. The clock must not be moved without the lapses that `decide` then gives. */
  shift?(now: Situation): Partial<Situation>;
  decide(now: Situation): Fact[];
};

const by = 'the person';
const SCHEMA = 'schema';
const WRITTEN: Range = [0, 2];
const HALVES: Record<string, Range> = { 'the first half': [0, 1], 'the second half': [1, 2] };

export function movesOf(bounds: Bounds): Move[] {
  const lapses = ({ state, at }: Situation) => decideLapses(state, at);
  const clock = (ticks: number) => ({ shift: ({ at }: Situation) => ({ at: at + ticks * TICK_MS }), decide: lapses });
  const turn: Move = {
    words: 'the agent begins a turn',
    shift: ({ state }) => ({ turn: state.seq }),
    decide: () => [],
  };
  return [
    ...bounds.scopes.flatMap((scope) => [...asking(scope, bounds), ...writing(scope, bounds)]),
    ...resourcesOf(bounds).flatMap((resource) => reading(resource, bounds)),
    { words: 'the clock moves on a tick', helps: true, ...clock(1) },
    { words: 'the clock jumps far back', ...clock(-bounds.ttl - bounds.timeout) },
    ...(bounds.fineReads ? [turn] : []),
  ];
}

function asking(scope: Scope, { ttl }: Bounds): Move[] {
  if (!TOOLS[scope.tool].needsApproval) return [];
  const name = `${scope.tool} ${scope.item}`;
  const subject = subjectOfScope(scope);
  const request = { tool: scope.tool, schema: SCHEMA, scope: argsOf(scope), ttlMs: ttl * TICK_MS };
  const rule = (ruling: Omit<PersonDecision, 'id' | 'by'>) => (now: Situation) => {
    const id = now.state.latest.get(subject);
    return id === undefined ? [] : decideByPerson(now.state, { ...ruling, id, by }, now.at);
  };
  return [
    {
      words: `the agent asks to ${name}`,
      helps: true,
      decide: ({ state, at }) => factsOf(decideRequest(state, request, at)),
    },
    { words: `the person grants ${name}`, helps: true, decide: rule({ verb: 'grant' }) },
    { words: `the person rejects ${name}`, decide: rule({ verb: 'reject' }) },
    { words: `the person revokes ${name}`, decide: rule({ verb: 'revoke' }) },
  ];
}

function writing(scope: Scope, { timeout, late, fineReads }: Bounds): Move[] {
  const { tool, item, resource } = scope;
  const name = `${tool} ${item}`;
  const call = { tool, args: argsOf(scope), resource, range: WRITTEN, schema: SCHEMA, ...TOOLS[tool] };
  const write = ({ state, at }: Situation, seen: number) =>
    factsOf(decideWrite(state, { ...call, timeoutMs: timeout * TICK_MS, seen }, at));
  const moves: Move[] = [
    { words: `the agent calls ${name}`, helps: true, calls: scope, decide: (now) => write(now, now.state.seq) },
  ];
  if (fineReads)
    moves.push({
      words: `the agent calls ${name}, as of the start of its turn`,
      decide: (now) => write(now, now.turn),
    });

  for (let back = 1; back <= late; back++) {
    const report = (outcome: (data: { id: string; attempt: number }) => WriteOutcome) => (now: Situation) => {
      const started = attemptsOf(now.log, scope).at(-back);
      if (!started) return [];
      return decideOutcome(now.state, outcome({ id: started.data.id, attempt: started.seq }));
    };
    const attempt =
      back === 1 ? `the newest attempt at ${name}` : `the attempt at ${name} ${back - 1} before the newest`;
    const message = 'a fault';
    moves.push(
      {
        words: `${attempt} succeeds`,
        succeeds: back === 1 ? scope : undefined,
        decide: report((data) => ({ type: 'write.succeeded', data })),
      },
      {
        words: `${attempt} fails cleanly`,
        decide: report((data) => ({ type: 'write.failed', data: { ...data, message } })),
      },
      { words: `${attempt} is lost`, decide: report((data) => ({ type: 'write.lost', data: { ...data, message } })) },
    );
  }

  for (const applied of [true, false]) {
    moves.push({
      words: `the person resolves ${name} as ${applied ? '' : 'not '}applied`,
      helps: true,
      decide({ state, log, at }) {
        const id = attemptsOf(log, scope).at(-1)?.data.id;
        return id === undefined ? [] : decideByPerson(state, { verb: 'resolve', id, by, applied }, at);
      },
    });
  }
  return moves;
}

function reading(resource: string, { fineReads }: Bounds): Move[] {
  const read = (range: Range | undefined, began: number): Fact[] => [
    {
      type: 'read.succeeded',
      data: { call: { tool: 'look', args: {}, resource, range }, began, chars: 0, digest: '' },
    },
  ];
  const moves: Move[] = [
    { words: `${resource} goes stale`, decide: () => [{ type: 'resource.staled', data: { resource } }] },
    { words: `the agent reads all of ${resource}`, helps: true, decide: ({ state }) => read(undefined, state.seq) },
  ];
  if (!fineReads) return moves;
  return [
    ...moves,
    ...Object.entries(HALVES).map(
      ([half, range]): Move => ({
        words: `the agent reads ${half} of ${resource}`,
        decide: ({ state }) => read(range, state.seq),
      }),
    ),
    {
      words: `a read of all of ${resource}, begun at the start of the turn, ends`,
      decide: ({ turn }) => read(undefined, turn),
    },
    {
      words: `the person vouches for ${resource}`,
      decide: () => [{ type: 'resource.cleared', data: { resource, by } }],
    },
  ];
}
