import type { Activity } from '../../../events/rule-events.ts';
import type { RuleSet } from '../../../events/rule-set.ts';
import { conversationStream } from '../../../events/streams.ts';
import type { CallHistory, PastWrite } from './history.ts';
import { type Ruling, StandIn } from './stand-in.ts';

export type TriedWrite = PastWrite & Ruling;

/** What the rules would have done with each write, in the order of time, had they been in force from the start. */
export function tryRules(set: RuleSet, { steps, connectors }: CallHistory): TriedWrite[] {
  const standIns = new Map<string, StandIn>();
  const announceFrom = (own: string) => (activity: Activity) => {
    for (const stream of connectors) if (stream !== own) standInOf(stream, activity.at).hear(activity);
  };
  function standInOf(stream: string, at: number): StandIn {
    // An episode has no connector, and neither has a conversation with no name.
    const name = stream.startsWith(conversationStream('')) ? stream : conversationStream('');
    const announce = connectors.has(stream) ? announceFrom(stream) : undefined;
    const standIn = standIns.get(stream) ?? new StandIn(set, name, at, announce);
    standIns.set(stream, standIn);
    return standIn;
  }

  const tried: TriedWrite[] = [];
  for (const step of steps) {
    const standIn = standInOf(step.stream, step.at);
    if ('read' in step) standIn.read(step);
    else if ('reset' in step) standIn.reset(step);
    else tried.push({ ...step, ...standIn.write(step) });
  }
  return tried;
}

export const overrulesPerson = ({ was, would }: TriedWrite): boolean => was === 'rejected' && would === 'allowed';
