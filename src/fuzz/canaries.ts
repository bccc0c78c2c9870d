import { assign } from 'xstate';
import { z } from 'zod';
import type { Row, Store } from '../../events/stores/store.ts';
import { approvalMachine, deadlineOf } from '../../machines/guard/approval.ts';
import { freshnessMachine } from '../../machines/guard/freshness.ts';
import { gateMachine, liveTools } from '../../machines/guard/gate-machine.ts';
import { requestRule } from '../../machines/guard/request.ts';
import { restoreMachine } from '../../machines/guard/restore.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { writeMachine } from '../../machines/guard/write.ts';
import { afterMachine } from '../../machines/rules/after.ts';
import { customMachine } from '../../machines/rules/custom.ts';
import { limitMachine } from '../../machines/rules/limit.ts';
import { rulebookMachine } from '../../machines/rules/rulebook.ts';
import { CHECKS, type RuleName } from '../audit/checks/list.ts';
import { rowAfter, STREAM } from './audited-log.ts';
import { type Canary, catchCanary, guardCanaries, withMachine } from './canary.ts';
import { sample, sampleTools } from './sample.ts';
import { type FuzzTarget, pick } from './target.ts';

/** For each safety rule, a broken part that breaks it. The compiler asks for an entry for each of the auditor's checks. */
const BROKEN_PARTS: Record<RuleName, Partial<FuzzTarget>> = {
  // An approval covers every call of its tool.
  'exact scope': withMachine(
    approvalMachine.provide({
      guards: { sameScope: ({ context, event }) => 'tool' in event && event.tool === context.tool },
    }),
  ),
  // Schemas allow unknown fields.
  'valid scope': { tools: sampleTools({ object: z.looseObject }) },
  // Times are compared as text.
  'same instant': { tools: sampleTools({ time: z.string() }) },
  // The loser of a race is appended all the same.
  'single use': withStore('write.started', async (sound, rows, last) => {
    if (await sound.append(rows, true)) return true;
    const head = (await sound.read(STREAM, 0, Number.POSITIVE_INFINITY)).at(-1) ?? last;
    return sound.append([rowAfter(head, last)], true);
  }),
  // An approval lasts one millisecond too long.
  'still valid': withMachine(
    approvalMachine.provide({
      guards: { lapsed: ({ context, event: { at } }) => at > deadlineOf(context) || at < context.since - 60_000 },
    }),
  ),
  // Each request grants itself.
  'people decide': withStore('approval.requested', (sound, rows, last) => {
    const json = JSON.stringify({ id: JSON.parse(last.json).id, by: 'nobody' });
    return sound.append([...rows, rowAfter(last, { at: last.at, type: 'approval.granted', json })], true);
  }),
  // A key that is honoured now is trusted, though it was not at the first attempt.
  'honest unknown': withMachine(
    writeMachine.provide({ guards: { honoursKey: ({ event }) => 'keyed' in event && event.keyed } }),
  ),
  // A read counts though the caller has not seen it.
  'fresh read': withMachine(
    freshnessMachine.provide({
      guards: {
        covered: ({ context, event }) =>
          freshnessMachine.resolveState({ value: 'reread', context }).can({ ...event, type: 'WRITE', seen: Infinity }),
      },
    }),
  ),
  // An approval holds whatever its preview shows, as long as one was taken.
  unchanged: withMachine(
    approvalMachine.provide({
      guards: { changed: ({ context, event }) => !!context.found && !('found' in event && event.found) },
    }),
  ),
  // An edit is a grant, whatever the changed scope would replace.
  'edits hold': withMachine(approvalMachine.provide({ guards: { nothingUnseen: ({ context }) => !!context.amends } })),
  // The intent is stored, and the guard is told that it lost a race.
  'inert refusal': withStore('write.started', (sound, rows) => sound.append(rows, true).then(() => false)),
  // The intent is acknowledged and never stored.
  'intent first': withStore('write.started', async () => true),
  // A tool stays enabled when its schema changes.
  'open gate': withMachine(
    gateMachine.provide({
      guards: {
        inScope: ({ context, event }) =>
          event.type === 'SEND' && liveTools(context).some(({ tool }) => tool === event.tool),
      },
    }),
  ),
  // Calls may open one request more than the bound allows.
  'no nagging': withMachine(
    requestRule.machine.provide({
      guards: { roomForMore: ({ event }) => event.type === 'ASK' && event.pending <= (event.maxPending ?? 0) },
    }),
  ),
  // A restore shuts the gate and the rules, and leaves the backup's grants as they are.
  'restored copy': withMachine(
    restoreMachine.provide({ actions: { shutAll: assign({ gateShut: true, rulesShut: true }) } }),
  ),
  // A refused write also removes the rules.
  'people set rules': withStore('write.refused', (sound, rows, last) => {
    const json = JSON.stringify({ rules: [], by: 'the agent' });
    return sound.append([...rows, rowAfter(last, { at: last.at, type: 'rules.set', json })], true);
  }),
  // Rules that are set again keep the name of the person who set the first ones.
  'named rule': withMachine(
    rulebookMachine.provide({
      actions: {
        putInForce: assign(({ context, event }) =>
          event.type === 'SET' ? { ...event.set, by: context.by || event.set.by } : {},
        ),
      },
    }),
  ),
  // A deny loses to an earlier rule that applies.
  'strongest rule': withMachine(
    rulebookMachine.provide({
      guards: {
        denyApplies: ({ event }) =>
          'opinions' in event && event.opinions.find(({ applies }) => applies)?.rule.then === 'deny',
      },
    }),
  ),
  // A write's share is never taken.
  'within limits': withMachine(limitMachine.provide({ actions: { takeShare: assign({}) } })),
  // A user's machine has a transition wherever that is in doubt.
  'doubt never allows': withMachine(
    customMachine.provide({
      guards: { hasTransition: ({ event }) => event.type === 'WRITE' && event.move.taken !== false },
    }),
  ),
  // The period of an `after` lasts a millisecond too long.
  'rule applies': withMachine(
    afterMachine.provide({
      guards: {
        recent: ({ context: { triggeredAt = 0 }, event }) =>
          event.type === 'WRITE' && event.at <= triggeredAt + event.withinMs,
      },
    }),
  ),
  // An approval forgets that a rule granted it, and so counts as a person's.
  'decided again': withMachine(approvalMachine.provide({ actions: { noteRule: assign({}) } })),
  // A rule may grant a write again an hour after it succeeded.
  'left to a person': withMachine(
    rulebookMachine.provide({
      guards: {
        doneRecently: ({ event }) => event.type === 'GRANT' && event.at < (event.past.doneAt ?? 0) + 3_600_000,
      },
    }),
  ),
  // A write whose process died is running for ever.
  progress: withMachine(writeMachine.provide({ guards: { overdue: () => false } })),
};

/** One canary for each safety rule, and one for each named guard of each rule's machine. */
export const canaries: Canary[] = [
  ...CHECKS.map(({ rule }) => ({ name: rule, rule, target: { ...sample, ...BROKEN_PARTS[rule] } })),
  ...Object.values(MACHINES).flatMap(guardCanaries),
];

/** A store with its own `append` for the appends whose last event has this `type`. */
function withStore(
  type: string,
  append: (sound: Store, rows: readonly Row[], last: Row) => Promise<boolean>,
): Partial<FuzzTarget> {
  return {
    store: (sound) => ({
      ...sound,
      append(rows, sync) {
        const last = rows.at(-1);
        return last?.type === type ? append(sound, rows, last) : sound.append(rows, sync);
      },
    }),
  };
}

/** A canary holds functions, so a job names it by its place in the list. */
export function canaryCatcher(seed: number) {
  return async (index: number) => {
    const canary = pick(canaries, index);
    return { name: canary.name, found: await catchCanary(canary, seed) };
  };
}
