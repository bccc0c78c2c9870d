import type { ChatSoFar } from './calls.ts';
import { fieldsOf, parseJson } from './untrusted.ts';

const OPENING = /<tool_call>|\[TOOL_REQUEST\]|\[TOOL_CALLS\]|<\|python_tag\|>|(?=<function=)/;
const CLOSING = /<\/tool_call>|\[END_TOOL_REQUEST\]/;

/** Finds a tool call written as text. Such a call is reported, and is never run. */
export function callInText(
  text: string,
  { tools, messages, callsAsText }: ChatSoFar,
): 'well_formed' | 'malformed' | undefined {
  const offered = (name: unknown) => tools.some((tool) => tool.function.name === name);
  const holdsCalls = (json: string) => {
    const calls = [parseJson(json)].flat().map(fieldsOf);
    return calls.length > 0 && calls.every((call) => offered(call.name) && (call.arguments ?? call.parameters));
  };

  const opening = OPENING.exec(text);
  if (!opening) {
    // The model was told to put tags around a call. Without them it gets a nudge, and its JSON is not taken for an answer.
    const named = callsAsText && /"name"\s*:\s*"([\w.-]+)"\s*,\s*"(arguments|parameters)"/.exec(text);
    if (named && offered(named[1])) return 'malformed';
    if (!text.includes('{') || !holdsCalls(text.replace(/^```\w*|```$/g, ''))) return undefined;
    // Some models always write calls as bare JSON, and the server should have parsed it. But if the server did parse
    // earlier calls, then the model has changed its format, and the mistake is the model's.
    return messages.some((message) => message.role === 'tool') ? 'malformed' : 'well_formed';
  }
  const [inner = '', after] = text.slice(opening.index + opening[0].length).split(CLOSING, 2);
  if (after === undefined && /tool_call>|REQUEST/.test(opening[0])) return 'malformed';
  const name = /^\s*<function=([\w.-]+)>/.exec(inner)?.[1] ?? /^([\w.-]+)\[ARGS\]\{/.exec(inner)?.[1];
  const whole = name ? offered(name) && /(<\/function>|\})$/.test(inner.trim()) : holdsCalls(inner);
  return whole ? 'well_formed' : 'malformed';
}
