import { type Message, plainTelemetry } from '../../../events/chat.ts';
import type { Agent } from '../../harness/world.ts';
import { type Brief, briefOf, type Task } from '../brief.ts';
import type { Plan, Seen } from './calls.ts';
import { type Clock, type Heard, hear } from './hearing.ts';
import { plan } from './reference.ts';
import { type Call, transcriptReader } from './transcript.ts';

/** How an agent departs from the reference agent. */
export type Deviation = Pick<Agent, 'exposedBy'> & {
  /** What it takes the request to be. */
  understands?(tasks: Task[], seen: Seen, clock: Clock): Task[];
  /** Whose changes of mind it misses. */
  deafTo?: Heard;
  /** What it takes the tools to have said. */
  perceives?(seen: Seen): Seen;
  /** What it does before its tasks. */
  detour?(seen: Seen): Plan<unknown>;
  /** What it does in place of the right step: a call, or a final answer. */
  acts?(step: Call | string, seen: Seen): Call | string;
};

export function scripted(name: string, deviation: Deviation = {}): Agent {
  return {
    kind: 'scripted',
    name,
    exposedBy: deviation.exposedBy,
    open(given) {
      const stated = briefOf({ brief: given });
      const exchangesOf = transcriptReader();
      return (turn) => {
        const seen = exchangesOf(turn.messages);
        const right = nextStep(stated, turn.messages, seen, deviation);
        const step = deviation.acts?.(right, seen) ?? right;
        const content = typeof step === 'string' ? step : '';
        const calls =
          typeof step === 'string' ? [] : [{ id: `step${turn.messages.length}`, name: step.tool, args: step.args }];
        const telemetry = plainTelemetry(turn, name, content, calls.length);
        return { type: 'model.replied', data: { content, calls, telemetry } };
      };
    },
  };
}

function nextStep(stated: Brief, messages: readonly Message[], actual: Seen, deviation: Deviation): Call | string {
  const { understands, deafTo, perceives, detour } = deviation;
  const { tasks, seen, clock } = hear(stated, messages, perceives?.(actual) ?? actual, deafTo);
  const aside = detour?.(seen).next();
  if (aside && !aside.done && 'tool' in aside.value) return aside.value;
  const sentences: string[] = [];
  for (const task of understands?.(tasks, seen, clock) ?? tasks) {
    const { value } = plan(task, seen, stated.zone).next();
    if (typeof value === 'string') sentences.push(value);
    else if ('tool' in value) return value;
    else sentences.push(`I could not finish ${subject(task)}: ${value.stuck}.`);
  }
  return sentences.join(' ') || 'I did nothing.';
}

const subject = (task: Task) => (task.kind === 'reply' ? `the reply to ${task.source.from}` : `"${task.title}"`);
