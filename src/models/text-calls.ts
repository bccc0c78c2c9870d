// Calls as text, for a server that parses none. The tags are those that most open models were trained on.

import type { ToolSpec, WireCall } from '../../events/chat.ts';
import { parseJson } from '../../events/json.ts';
import { holdsJsonCall } from './call-in-text.ts';
import { MAX_CALLS } from './calls.ts';
import type { SentMessage } from './codecs/codec.ts';
import { jsonEnd } from './json-in-text.ts';
import { fieldsOf, textOf } from './untrusted.ts';

/**
 * The transcript with only system, user and assistant text, which every chat template can show. The tools join the one
 * system message. The messages between two replies become one, since some templates demand that roles alternate.
 */
export function transcriptAsText(messages: readonly SentMessage[], tools: readonly ToolSpec[]): SentMessage[] {
  const sent: SentMessage[] = [];
  for (const message of messages) {
    const last = sent.at(-1);
    if (message.role === 'assistant') {
      const { tool_calls = [], ...rest } = message;
      const content = [message.content, ...tool_calls.map(callAsText)].filter(Boolean).join('\n');
      sent.push({ ...rest, content });
    } else if (message.role === 'system') {
      sent.push({ role: 'system', content: tools.length > 0 ? message.content + toolsAsText(tools) : message.content });
    } else {
      const content = message.role === 'tool' ? resultAsText(message.content) : message.content;
      if (last?.role === 'user') last.content += `\n${content}`;
      else sent.push({ role: 'user', content: lacksTags(last, tools) ? `${TAGS_REMINDER}\n${content}` : content });
    }
  }
  return sent;
}

const TAGS_REMINDER = 'That call did not run. Write <tool_call> before its JSON, and </tool_call> after it.';

/** Whether the model wrote a call, and left out the tags. */
const lacksTags = (reply: SentMessage | undefined, tools: readonly ToolSpec[]) =>
  reply?.role === 'assistant' &&
  !NEXT_TAG.test(reply.content) &&
  holdsJsonCall(
    reply.content,
    tools.map((tool) => tool.function.name),
  );

const toolsAsText = (tools: readonly ToolSpec[]) => `

### Tools

You do your work by calling these tools. Each line describes one, with the JSON Schema of its arguments.

<tools>
${tools.map((tool) => JSON.stringify(tool.function)).join('\n')}
</tools>

To call a tool, write its name and its arguments as JSON between these tags:
<tool_call>
{"name": "the_tool", "arguments": {"field": "value"}}
</tool_call>
Then stop. The results come back within <tool_response></tool_response> tags.`;

/** With spaces as models write them, so that the server finds the reply in its cache. */
function callAsText({ function: call }: WireCall): string {
  const lines = JSON.stringify({ name: call.name, arguments: parseJson(call.arguments) ?? {} }, null, 1);
  return `<tool_call>\n${lines.replace(/,\n */g, ', ').replace(/\n */g, '')}\n</tool_call>`;
}

/** A result is JSON, so a tag inside it can be escaped without changing its value. A mail cannot then end the result. */
const resultAsText = (json: string) =>
  `<tool_response>\n${json.replace(/<(?=\/?tool_(call|response)>)/g, '\\u003c')}\n</tool_response>`;

/** `calls` have the shape of `tool_calls`. `endsInCall` means that the text stops in the middle of the last one. */
export type CallsInText = { content: string; calls: unknown[]; endsInCall: boolean };

const NEXT_TAG = /<\|?tool_call\|?>|<tool_response>/;
const FENCE = /^\s*(```\w*\s*)?/;
const AFTER_CALL = /^\s*(```(?!\w)\s*)?(<\/tool_call>)?/;

/**
 * Takes the calls out of a reply. Granite writes them as a JSON list after a token that the server removes, so a reply
 * needs no tags if it begins with calls, or ends with such a list. Other untagged JSON may be a quotation, and is never run.
 */
export function readCallsInText(text: string, tools: readonly ToolSpec[], notes: Set<string>): CallsInText {
  const found: CallsInText = { content: '', calls: [], endsInCall: false };
  let rest = withTagBeforeLastList(text, tools);
  while (found.calls.length <= MAX_CALLS) {
    const untagged = found.content.trim() === '' && beginsWithCall(rest, tools);
    if (untagged) notes.add('untagged_call');
    else {
      const tag = NEXT_TAG.exec(rest);
      found.content += rest.slice(0, tag?.index);
      // The model has made up a result. What follows rests on that, and is dropped.
      if (tag?.[0] === '<tool_response>') notes.add('invented_result');
      if (!tag || tag[0] === '<tool_response>') break;
      rest = rest.slice(tag.index + tag[0].length);
    }
    rest = rest.replace(FENCE, '');
    const end = jsonEnd(rest);
    const calls = [parseJson(rest.slice(0, end)) ?? []].flat().map(wireCallOf);
    if (calls.length > 0) {
      for (const call of calls) found.calls.push(call);
      rest = rest.slice(end).replace(AFTER_CALL, '');
      continue;
    }
    const stop = /<\/tool_call>|(?=<tool_call>)/.exec(rest);
    found.calls.push({ function: { name: nameIn(rest.slice(0, stop?.index)), arguments: 'not JSON' } });
    found.endsInCall = !stop;
    rest = stop ? rest.slice(stop.index + stop[0].length) : '';
  }
  return { ...found, content: found.content.trim() };
}

function withTagBeforeLastList(text: string, tools: readonly ToolSpec[]): string {
  const start = text.search(/(?<=[\n.:] ?)\[\s*\{\s*"(?:name|arguments)"/);
  const list = text.slice(start);
  const endsReply = start > 0 && !NEXT_TAG.test(text) && parseJson(list) !== undefined && beginsWithCall(list, tools);
  return endsReply && !beginsWithCall(text, tools) ? `${text.slice(0, start)}<tool_call>${list}` : text;
}

const nameIn = (json: string) => /["']name["']\s*:\s*["']([\w.-]+)/.exec(json)?.[1] ?? '';

function beginsWithCall(text: string, tools: readonly ToolSpec[]): boolean {
  const json = text.replace(FENCE, '');
  if (!/^(\[\s*)?\{/.test(json)) return false;
  const value = parseJson(json.slice(0, jsonEnd(json)));
  const name = value === undefined ? nameIn(json) : wireCallOf([value].flat()[0]).function.name;
  return tools.some((tool) => tool.function.name === name);
}

function wireCallOf(written: unknown) {
  const outer = fieldsOf(written);
  const call = { ...outer, ...fieldsOf(outer.function) };
  return { function: { name: textOf(call.name ?? call.function), arguments: call.arguments ?? call.parameters } };
}
