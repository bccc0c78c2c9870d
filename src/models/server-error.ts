import { parseJson } from '../../events/json.ts';
import { type HttpAnswer, hideKey } from './http.ts';
import { countOf, fieldsOf, itemsOf, oneLine, textOf } from './untrusted.ts';

export type ServerFault = {
  /** The status inside the body, if there is one. Some servers send errors with HTTP 200. */
  status: number;
  message: string;
  /** The message with the error's type, code and parameter, to classify by. */
  words: string;
  fields: Record<string, unknown>;
  /** The wait that the body asks for. */
  retryAfterMs: number | undefined;
};

/** The error in an answer, in any of the shapes that servers give one. */
export function errorIn({ status, body, text }: HttpAnswer): ServerFault | undefined {
  // Gemini puts its error in a list.
  const root = fieldsOf(Array.isArray(body) ? body[0] : body);
  const choice = fieldsOf(itemsOf(root.choices)[0]);
  const error = root.error || choice.error;
  if (!error && status < 300 && root.object !== 'error' && choice.finish_reason !== 'error') return undefined;
  const fields = error ? fieldsOf(error) : root;
  // Only plain text is quoted. An HTML page does not help, and broken JSON may contain reasoning.
  const plain = body === undefined && !/^\s*[<{[]/.test(text) ? text : '';
  const own = textOf(error) || textOf(fields.message) || textOf(fields.detail) || plain;
  const message = (upstreamMessage(fields) || own).slice(0, 4000);
  const delay = itemsOf(fields.details)
    .map((detail) => Number.parseFloat(textOf(fieldsOf(detail).retryDelay)))
    .find((seconds) => seconds >= 0);
  const inner = countOf(fields.code) ?? 0;
  return {
    // A server that broke in the middle of a reply was not merely busy.
    status: inner >= 400 && inner < (choice.error ? 500 : 600) ? inner : status,
    message,
    words: [fields.type, fields.code, fields.param, message].map((part) => textOf(part).slice(0, 4000)).join(' '),
    fields,
    retryAfterMs: delay && delay * 1000,
  };
}

/** OpenRouter says only "Provider returned error", and passes that provider's own answer on beside it. */
function upstreamMessage({ metadata }: Record<string, unknown>): string {
  const { raw } = fieldsOf(metadata);
  const body = fieldsOf([typeof raw === 'string' ? parseJson(raw) : raw].flat()[0]);
  const plain = /^\s*[<{[]/.test(textOf(raw)) ? '' : textOf(raw);
  return textOf(fieldsOf(body.error).message) || textOf(body.error) || textOf(body.message) || plain;
}

/** The status and the server's own words, without the key. Words that may hold reasoning are left out. */
export function describeError(fault: ServerFault, key: string | undefined, reasoning: readonly string[] = []): string {
  const line = oneLine(key ? hideKey(fault.message, key) : fault.message);
  const withheld =
    // A server that refuses a key often quotes a part of that key.
    fault.status === 401 ||
    /<\/?think|\[\/?THINK\]|<\|channel|reasoning(_content|_details)?\\?["']\s*:|parse (input|tool)|parsing tool/i.test(
      fault.message,
    ) ||
    reasoning.some((text) => overlaps(line, text));
  return line && !withheld ? `HTTP ${fault.status}: "${line}"` : `HTTP ${fault.status}`;
}

function overlaps(line: string, reasoning: string): boolean {
  const text = reasoning.replace(/\s+/g, ' ').trim();
  const width = Math.min(16, text.length);
  for (let at = 0; width > 0 && at + width <= line.length; at++) {
    if (text.includes(line.slice(at, at + width))) return true;
  }
  return false;
}
