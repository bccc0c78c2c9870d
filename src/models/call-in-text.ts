import { parseJson } from '../../events/json.ts';
import type { ChatSoFar } from './calls.ts';
import { jsonEnd } from './json-in-text.ts';
import { fieldsOf } from './untrusted.ts';

/** How the chat templates of open models begin a call. */
const OPENING =
  /<[|｜]?(\w+:|DSML[|｜])?(tool|function)[_▁]calls?[\w▁]*[|｜]?>|\[TOOL_(REQUEST|CALLS)\]|<\|(python_tag|START_ACTION)\|>|<TOOLCALL>|```tool_(code|call)|(?=<function=|<invoke name=|\bto=functions\.)/;
/** A call in Python's or Mistral's form, which is all that is left when the server removes the special tokens. */
const BARE_CALL = /^\[?([\w.-]+)(\(.*\)\]?|(\[ARGS\])?\{.*\})$/s;
const JSON_CALL = /\{\s*"(name|tool_name|arguments|parameters)"\s*:/g;
/** This bounds the work on a reply that is full of open brackets. */
const MOST_CANDIDATES = 16;

/**
 * Finds a tool call that was left in the text. Such a call is reported, and is never run. It is `well_formed` if a server
 * should have parsed it. A form other than JSON is not checked here, so it counts as such if it names an offered tool.
 */
export function callInText(text: string, { tools, callsAsText }: ChatSoFar): 'well_formed' | 'malformed' | undefined {
  const names = tools.map((tool) => tool.function.name);
  const found = callIn(text, names);
  // With calls as text, the model was told how to write them, and no server had to parse them. But gpt-oss has no other
  // way than its channels.
  return found && callsAsText && !text.includes('to=functions.') ? 'malformed' : found;
}

function callIn(text: string, names: readonly string[]): 'well_formed' | 'malformed' | undefined {
  if (names.includes(BARE_CALL.exec(text)?.[1] ?? '') || holdsJsonCall(text, names)) return 'well_formed';
  const opening = OPENING.exec(text);
  if (!opening) return undefined;
  const inner = text.slice(opening.index + opening[0].length).trim();
  return !/^(\[\s*)?\{/.test(inner) && names.some((name) => inner.includes(name)) ? 'well_formed' : 'malformed';
}

export function holdsJsonCall(text: string, names: readonly unknown[]): boolean {
  return [...text.matchAll(JSON_CALL)].slice(0, MOST_CANDIDATES).some(({ index }) => {
    const json = text.slice(index);
    const call = fieldsOf(parseJson(json.slice(0, jsonEnd(json))));
    return names.includes(call.name ?? call.tool_name) && (call.arguments ?? call.parameters) !== undefined;
  });
}
