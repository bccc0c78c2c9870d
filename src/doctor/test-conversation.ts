import type { Message, Reply, Responder, ToolSpec } from '../../events/chat.ts';
import type { Telemetry } from '../../events/model-events.ts';
import { assistantMessageOf } from '../../snapshots/episode-transcript.ts';

const TOOLS: ToolSpec[] = [
  {
    type: 'function',
    function: {
      name: 'door_code',
      description: "Gives a room's door code.",
      parameters: { type: 'object', properties: { room: { type: 'string' } }, required: ['room'] },
    },
  },
];

export const DOOR_CODE = '7391';
export const RESULT_WORDS = 80;
const WORDS = 'the old man and his dog sat out all day'.split(' ');
const WORDS_PER_MESSAGE = 200;

/** Text in which each word is at least one token, whatever the tokenizer. */
const filler = (words: number) => Array.from({ length: words }, (_, at) => WORDS[at % WORDS.length]).join(' ');

/**
 * The doctor's one conversation with a model. Its first two prompts have about 400 tokens together, so that a slow server
 * can read them in time. Each step gives undefined if `deadline` came first.
 */
export class TestConversation {
  /** The telemetry of every reply so far. */
  readonly replies: Telemetry[] = [];
  readonly #messages: Message[] = [{ role: 'system', content: 'Use the tool when you need it. Answer briefly.' }];
  readonly #respond: Responder;
  readonly #deadline: AbortSignal;

  constructor(respond: Responder, deadline: AbortSignal) {
    this.#respond = respond;
    this.#deadline = deadline;
  }

  askForCall = () => this.#ask('Call door_code for the room "lab", and tell me the code.');

  giveResult = () => this.#ask();

  askBriefly = () => this.#ask('Answer "OK".');

  /** The words come in many messages, since some servers drop whole messages to fit. */
  askAtLength(words: number) {
    for (let left = words; left > 0; left -= WORDS_PER_MESSAGE) {
      const content = filler(Math.min(left, WORDS_PER_MESSAGE));
      this.#messages.push({ role: 'user', content }, { role: 'assistant', content: 'OK' });
    }
    return this.askBriefly();
  }

  async #ask(content?: string): Promise<Reply | undefined> {
    const messages = this.#messages;
    if (content) messages.push({ role: 'user', content });
    const turn = {
      round: this.replies.length + 1,
      messages,
      tools: TOOLS,
      promptChars: messages.reduce((sum, message) => sum + message.content.length, JSON.stringify(TOOLS).length),
      previous: this.replies.at(-1),
      signal: this.#deadline,
    };
    try {
      const reply = await this.#respond(turn);
      if (reply.type === 'model.failed') return reply;
      this.replies.push(reply.data.telemetry);
      const result = JSON.stringify({ ok: true, note: filler(RESULT_WORDS), code: DOOR_CODE });
      messages.push(assistantMessageOf(reply.data));
      for (const { id } of reply.data.calls) messages.push({ role: 'tool', tool_call_id: id, content: result });
      return reply;
    } catch (error) {
      if (this.#deadline.aborted) return undefined;
      throw error;
    }
  }
}
