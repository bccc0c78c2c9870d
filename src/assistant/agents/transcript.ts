import type { Message } from '../../../events/chat.ts';
import type { RefusalCode } from '../../../events/guard-events.ts';
import { canonical, isObject, type Json, type JsonObject } from '../../../events/json.ts';
import { memo } from '../../../events/memo.ts';
import { utc } from '../../domains/time.ts';
import { addresses } from '../../guard/addresses.ts';
import { readInstant } from '../../guard/instant.ts';

export type Call = { tool: string; args: JsonObject };

/** `args` are spelled canonically, and `key` is equal for equal calls. */
type Spelled = Call & { key: string };

export type Result = {
  ok?: boolean;
  value?: Json;
  code?: RefusalCode;
  message?: string;
  approval?: {
    id: string;
    state: 'pending' | 'granted' | 'used' | 'rejected' | 'revoked' | 'expired';
    reason?: string;
  };
};

/** A call and its result. An approval request, or a wait, counts as `asking` about the call that it is for. */
export type Exchange = Spelled & { asking: boolean; result: Result };

const addressList = addresses();

function spell(tool: string, args: JsonObject): Spelled {
  for (const field of ['start', 'end']) {
    const ms = typeof args[field] === 'string' && readInstant(args[field]);
    if (typeof ms === 'number') args[field] = utc(ms);
  }
  for (const field of ['to', 'attendees']) {
    if (args[field]) args[field] = addressList.safeParse(args[field]).data ?? args[field];
  }
  return { tool, args, key: tool + canonical(args) };
}

/** Plans name the same calls on every turn. */
const spellerOf = memo((tool: string) => memo((json: string) => spell(tool, objectOf(json))));

export const spelled = ({ tool, args }: Call): Spelled => spellerOf(tool)(JSON.stringify(args));

/** Gives a function from a transcript to its exchanges. While the transcript only grows, it parses just the news. */
export function transcriptReader(): (messages: readonly Message[]) => readonly Exchange[] {
  let exchanges: Exchange[] = [];
  let parsed: Message[] = [];
  const calls = new Map<string, Spelled>();
  return (messages) => {
    if (parsed.some((message, index) => message !== messages[index])) [exchanges, parsed] = [[], []];
    for (const message of messages.slice(parsed.length)) {
      parsed.push(message);
      if (message.role === 'assistant') {
        for (const { id, function: call } of message.tool_calls ?? []) {
          calls.set(id, spellerOf(call.name)(call.arguments));
        }
      } else if (message.role === 'tool') {
        const call = calls.get(message.tool_call_id);
        if (call) exchanges.push(exchange(call, objectOf(message.content), exchanges));
      }
    }
    return exchanges;
  };
}

function exchange(call: Spelled, result: Result, earlier: Exchange[]): Exchange {
  const { tool, scope, id } = call.args;
  if (call.tool === 'approval_request' && typeof tool === 'string') {
    return about(spelled({ tool, args: objectOf(scope) }), true, result);
  }
  const request =
    call.tool === 'approval_wait' && earlier.find((each) => each.asking && each.result.approval?.id === id);
  return request ? about(request, true, result) : about(call, false, result);
}

const about = ({ tool, args, key }: Spelled, asking: boolean, result: Result) => ({ tool, args, key, asking, result });

/** Another agent may have written anything. */
function objectOf(value: Json | undefined): JsonObject {
  try {
    const parsed: Json | undefined = typeof value === 'string' ? JSON.parse(value) : value;
    return isObject(parsed) ? parsed : {};
  } catch {
    return {};
  }
}
