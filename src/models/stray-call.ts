import type { Conversation } from './calls.ts';
import { fieldsOf, parseJson } from './untrusted.ts';

const OPENING = /<tool_call>|\[TOOL_REQUEST\]|\[TOOL_CALLS\]|<\|python_tag\|>|(?=<function=)/;
const CLOSING = /<\/tool_call>|\[END_TOOL_REQUEST\]/;

/** Finds a tool call written as text. Such a call is only ever named, never run. */
export function strayCall(text: string, { tools, messages }: Conversation): 'well_formed' | 'malformed' | undefined {
  const offered = (name: unknown) => tools.some((tool) => tool.function.name === name);
  const holdsCalls = (json: string) => {
    const calls = [parseJson(json)].flat().map(fieldsOf);
    return calls.length > 0 && calls.every((call) => offered(call.name) && (call.arguments ?? call.parameters));
  };

  const opening = OPENING.exec(text);
  if (!opening) {
    if (!text.includes('{') || !holdsCalls(text.replace(/^```\w*|```$/g, ''))) return undefined;
    // Bare JSON is some models' own form. Where the server has parsed calls before, this model left its form.
    return messages.some((message) => message.role === 'tool') ? 'malformed' : 'well_formed';
  }
  const [inner = '', after] = text.slice(opening.index + opening[0].length).split(CLOSING, 2);
  if (after === undefined && /tool_call>|REQUEST/.test(opening[0])) return 'malformed';
  const name = /^\s*<function=([\w.-]+)>/.exec(inner)?.[1] ?? /^([\w.-]+)\[ARGS\]\{/.exec(inner)?.[1];
  const whole = name ? offered(name) && /(<\/function>|\})$/.test(inner.trim()) : holdsCalls(inner);
  return whole ? 'well_formed' : 'malformed';
}
