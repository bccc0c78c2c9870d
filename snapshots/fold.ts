import { LogError } from '../events/errors.ts';
import type { Event, EventType } from '../events/event.ts';
import { ACTIVITY_STREAM, conversationStream, ERASURES_STREAM, RUNS, STORE_RULES_STREAM } from '../events/streams.ts';
import type { Machines } from '../machines/guard/rules.ts';
import { applyToConversation, type Conversation, emptyConversation, type InstanceChange } from './conversation.ts';
import type { Episode, NormaliseArguments } from './episode.ts';
import { applyToEpisode, startEpisode } from './episode-fold.ts';
import { applyToRun, type Run } from './run.ts';

/** The state of one stream, which `apply` changes in place. An episode has a conversation too: that of its guard. */
export type Fold = { apply(event: Event): void; conversation?: Conversation; episode?: Episode; run?: Run };

/** The fold of an episode or a conversation. Its `apply` returns what the event changed in the guard's machines. */
export type GuardedFold = Omit<Fold, 'apply'> & { conversation: Conversation; apply(event: Event): InstanceChange[] };

export type FoldSettings = { machines?: Machines; graded?: NormaliseArguments };

/** These streams hold no decision and have no state. Conversations copy the events of the first two. */
const SHARED_STREAMS = new Map<string, EventType[]>([
  [STORE_RULES_STREAM, ['rules.set', 'rules.reset', 'rules.suspended']],
  [ACTIVITY_STREAM, ['rules.announced']],
  [ERASURES_STREAM, ['content.erased']],
]);

/** Chooses the fold for the stream that `first` opens, and applies `first`. Give every later event to `apply`. */
export function startFold(first: Event, settings: FoldSettings = {}): Fold {
  const allowed = SHARED_STREAMS.get(first.stream);
  if (allowed) {
    const apply = (event: Event) => {
      if (!allowed.includes(event.type))
        throw new LogError(event, `illegal transition: ${event.type} has no place here`);
    };
    apply(first);
    return { apply };
  }
  if (!first.stream.startsWith(RUNS)) return startGuardedFold(first, settings);
  const run = applyToRun(undefined, first);
  return { run, apply: (event) => applyToRun(run, event) };
}

/** `startFold` for a stream that has a guard: an episode or a conversation. */
export function startGuardedFold(first: Event, { machines, graded }: FoldSettings = {}): GuardedFold {
  if (first.stream.startsWith(conversationStream(''))) {
    const conversation = emptyConversation(machines);
    applyToConversation(conversation, first);
    return { conversation, apply: (event) => applyToConversation(conversation, event) };
  }
  if (first.type !== 'episode.started')
    throw new LogError(first, `illegal transition: a stream cannot open with ${first.type}`);
  const episode = startEpisode(first, { machines, graded });
  return { episode, conversation: episode.conversation, apply: (event) => applyToEpisode(episode, event) };
}
