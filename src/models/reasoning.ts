import { fieldsOf, itemsOf, textOf } from './untrusted.ts';

/** A model's reasoning, which is never part of an event. `inline` came in the content, and `hidden` is encrypted. */
export type Reasoning = { text: string; inline: string; hidden: boolean };

const TAG =
  /(<\/?(?:\w+:)?(?:think|thinking|thought|reasoning)>|<\|(?:begin|end)_of_thought\|>|\[\/?THINK\]|◁\/?think▷|<\|channel>|<channel\|>|<\|(?:START|END)_THINKING\|>)/;
const CLOSING_TAG = /\/|END|end_of|<channel/;
/** Channels without their special tokens. If the reply was cut off, only its start shows them, as in "analysisWe need". */
const BARE_CHANNELS = /^analysis([A-Z][a-z]* |.*assistant(final|commentary to=))/s;

/** Whether a server passed gpt-oss's channels on as text. */
export const hasChannels = (text: string): boolean => BARE_CHANNELS.test(text) || text.includes('<|channel|>');

/** Whether a message shows where its reasoning ends, by a tag, a channel or a field of its own. */
export const marksReasoning = (message: Record<string, unknown>): boolean =>
  TAG.test(channelsAsTags(contentOf(message))) || splitReasoning(message).reasoning.text !== '';

/** Whether a message's first tag is a closing one, so that the chat template must have put the opening one in the prompt. */
export const beginsInReasoning = (message: Record<string, unknown>): boolean =>
  CLOSING_TAG.test(TAG.exec(contentOf(message))?.[0] ?? '');

/** The message with the opening tag that its chat template put in the prompt. */
export const withOpeningTag = (message: Record<string, unknown>): Record<string, unknown> => ({
  ...message,
  content: `<think>${contentOf(message)}`,
});

/** Separates a message's text for the user from the model's reasoning. */
export function splitReasoning(message: Record<string, unknown>): { content: string; reasoning: Reasoning } {
  const { visible, inline } = splitTags(channelsAsTags(contentOf(message)));
  const details = itemsOf(message.reasoning_details);
  // A server that fills several of these keys puts the same text in each.
  const keyed =
    textOf(message.reasoning_content) ||
    textOf(message.reasoning) ||
    details.map((detail) => textOf(fieldsOf(detail).text ?? fieldsOf(detail).summary)).join('');
  const reasoning = { text: keyed.trim() + inline, inline, hidden: details.length > 0 };
  return { content: visible.trim().toWellFormed(), reasoning };
}

/**
 * gpt-oss writes in channels, and a server that does not know them passes them on, with or without their special tokens.
 * Only the final answer and a call's header and arguments are kept as text.
 */
function channelsAsTags(text: string): string {
  if (!hasChannels(text)) return text;
  const bare = BARE_CHANNELS.test(text);
  const parts = text.split(bare ? /assistant(?=final|commentary|analysis)/ : /<\|(?:start|end|call|return)\|>/);
  return parts
    .flatMap((part) => (bare ? part : part.split(/(?<!to=[\w.-]{1,200} ?)<\|channel\|>/)))
    .map((part) => {
      if (part.startsWith(bare ? 'final' : 'final<')) return part.replace(/^final(<\|message\|>)?/, '');
      if (/^(assistant|commentary|analysis)? ?to=/.test(part)) return part;
      return part.trim() === 'assistant' ? '' : `<think>${part}</think>`;
    })
    .join('');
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
    const closes = CLOSING_TAG.test(part);
    // Some templates put the opening tag in the prompt.
    if (closes && !inside) [inline, visible] = [inline + visible, ''];
    inside = !closes;
  }
  return { visible, inline: inline.trim() };
}
