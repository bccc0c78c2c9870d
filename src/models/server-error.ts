import { type HttpAnswer, hideKey } from './http.ts';
import { countOf, fieldsOf, itemsOf, oneLine, textOf } from './untrusted.ts';

export type ServerFault = {
  /** The status inside the body, if there is one. Some servers send errors with HTTP 200. */
  status: number;
  message: string;
  /** The message with the error's type, code and parameter, to classify by. */
  words: string;
  fields: Record<string, unknown>;
};

/** The error in an answer, in any of the shapes that servers give one. */
export function errorIn({ status, body, text }: HttpAnswer): ServerFault | undefined {
  const root = fieldsOf(body);
  const choice = fieldsOf(itemsOf(root.choices)[0]);
  const error = root.error || choice.error;
  if (!error && status < 300 && root.object !== 'error' && choice.finish_reason !== 'error') return undefined;
  const fields = error ? fieldsOf(error) : root;
  // Only plain text is quoted. An HTML page does not help, and broken JSON may contain reasoning.
  const plain = body === undefined && !/^\s*[<{[]/.test(text) ? text : '';
  const message = (textOf(error) || textOf(fields.message) || textOf(fields.detail) || plain).slice(0, 4000);
  const inner = countOf(fields.code) ?? 0;
  return {
    status: inner >= 400 && inner < 600 ? inner : status,
    message,
    words: [fields.type, fields.code, fields.param, message].map((part) => textOf(part).slice(0, 4000)).join(' '),
    fields,
  };
}

/** The status and the server's own words, without the key. Words that may hold reasoning are left out. */
export function describeError(fault: ServerFault, key: string | undefined, reasoning: readonly string[] = []): string {
  const line = oneLine(key ? hideKey(fault.message, key) : fault.message);
  const withheld =
    // A server that refuses a key often quotes a part of that key.
    fault.status === 401 ||
    /<\/?think|\[\/?THINK\]|reasoning(_content|_details)?\\?["']\s*:|parse (input|tool)|parsing tool/i.test(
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
