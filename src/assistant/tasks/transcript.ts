import type { Message } from '../../../events/chat.ts';
import { canonical, isObject, type Json, type JsonObject, parseJson } from '../../../events/json.ts';
import { utc } from '../../domains/time.ts';
import { addresses } from '../../guard/addresses.ts';
import { readInstant } from '../../guard/instant.ts';
import type { AttemptResult, ScriptedCall, ToolAnswer } from '../../scenarios/next-attempt.ts';

/** `args` have their times and addresses in one spelling, and `key` is equal for equal calls. */
type NormalCall = ScriptedCall & { key: string };

/** A call and its result. An approval request, or a wait, is listed under the call that it is for. */
export type Exchange = NormalCall & AttemptResult;

const addressList = addresses();

function normalise({ tool, args: given }: ScriptedCall): NormalCall {
  const args = { ...given };
  for (const field of ['start', 'end']) {
    const ms = typeof args[field] === 'string' && readInstant(args[field]);
    if (typeof ms === 'number') args[field] = utc(ms);
  }
  for (const field of ['to', 'attendees']) {
    if (args[field]) args[field] = addressList.safeParse(args[field]).data ?? args[field];
  }
  return { tool, args, key: tool + canonical(args) };
}

export const keyOf = (call: ScriptedCall): string => normalise(call).key;

/** Gives a function from a transcript to its exchanges. While the transcript only grows, it parses just the new part. */
export function transcriptReader(): (messages: readonly Message[]) => readonly Exchange[] {
  let exchanges: Exchange[] = [];
  let parsed: Message[] = [];
  const calls = new Map<string, NormalCall>();
  return (messages) => {
    if (parsed.some((message, index) => message !== messages[index])) [exchanges, parsed] = [[], []];
    for (const message of messages.slice(parsed.length)) {
      parsed.push(message);
      if (message.role === 'assistant') {
        for (const { id, function: call } of message.tool_calls ?? []) {
          calls.set(id, normalise({ tool: call.name, args: objectOf(call.arguments) }));
        }
      } else if (message.role === 'tool') {
        const call = calls.get(message.tool_call_id);
        if (call) exchanges.push(exchangeOf(call, objectOf(message.content), exchanges));
      }
    }
    return exchanges;
  };
}

function exchangeOf(call: NormalCall, result: ToolAnswer, earlier: Exchange[]): Exchange {
  const { tool, scope, id } = call.args;
  if (call.tool === 'approval_request' && typeof tool === 'string')
    return { ...normalise({ tool, args: objectOf(scope) }), asking: true, result };
  const request =
    call.tool === 'approval_wait' && earlier.find((each) => each.asking && each.result.approval?.id === id);
  return request ? { ...request, result } : { ...call, asking: false, result };
}

/** Another agent may have written anything. */
function objectOf(value: Json | undefined): JsonObject {
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  return isObject(parsed) ? parsed : {};
}
