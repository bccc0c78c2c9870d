import { tooDeep } from '../../events/json.ts';
import { fieldsOf, itemsOf, textOf } from './untrusted.ts';

/** A model's reasoning. It is sent back to the server in the form that it came in, and is never part of an event. */
export type Reasoning = { text: string; inline: string; fields: Record<string, unknown> };

const TAG = /(<\/?think(?:ing)?>|\[\/?THINK\])/;

/** Separates a message's text for the user from the model's reasoning. */
export function splitReasoning(message: Record<string, unknown>): { content: string; reasoning: Reasoning } {
  const { visible, inline } = splitTags(contentOf(message));
  const fields: Reasoning['fields'] = {};
  for (const key of ['reasoning_content', 'reasoning']) if (textOf(message[key])) fields[key] = message[key];
  const details = itemsOf(message.reasoning_details);
  if (details.length > 0 && !tooDeep(details)) fields.reasoning_details = details;
  // A server that fills several of these keys puts the same text in each.
  const keyed =
    textOf(message.reasoning_content) ||
    textOf(message.reasoning) ||
    details.map((detail) => textOf(fieldsOf(detail).text ?? fieldsOf(detail).summary)).join('');
  return { content: visible.trim().toWellFormed(), reasoning: { text: keyed.trim() + inline, inline, fields } };
}

function contentOf({ content, refusal }: Record<string, unknown>): string {
  const parts = itemsOf(content).map(fieldsOf);
  return (
    textOf(content) || parts.map((part) => (part.type === 'text' ? textOf(part.text) : '')).join('') || textOf(refusal)
  );
}

function splitTags(text: string): { visible: string; inline: string } {
  let visible = '';
  let inline = '';
  let inside = false;
  for (const [at, part] of text.split(TAG).entries()) {
    if (at % 2 === 0) {
      if (inside) inline += part;
      else visible += part;
      continue;
    }
    const closes = part[1] === '/';
    // Some templates put the opening tag in the prompt.
    if (closes && !inside) [inline, visible] = [inline + visible, ''];
    inside = !closes;
  }
  return { visible, inline: inline.trim() };
}
