// The MCP SDK parses every message with `JSON.parse`. These stand in front of it, and mark the numbers that would change.

import { markInexactNumbers } from '../../events/exact-numbers.ts';

export const MAX_MESSAGE_BYTES = 2 ** 26;

/** The parts of a message that may hold any JSON. Elsewhere, as in a tool's schema, a number has to stay a number. */
const FREE_PARTS = [
  ['params', 'arguments'],
  ['result', 'structuredContent'],
  ['result', '_meta'],
] as const;

/** One JSON-RPC message, with its inexact numbers marked. Any other text stays as it is. */
export function markMessage(text: string): string {
  const markedText = markInexactNumbers(text);
  if (markedText === text) return text;
  try {
    const [message, marked] = [JSON.parse(text), JSON.parse(markedText)];
    for (const [part, field] of FREE_PARTS) if (message[part]?.[field]) message[part][field] = marked[part][field];
    return JSON.stringify({ ...message, id: marked.id });
  } catch {
    return text;
  }
}

/** Makes a function that takes chunks of a stream with one message to a line, and gives the lines that are complete. */
export function lineMarker(): (chunk: Buffer) => Buffer {
  let held: Buffer[] = [];
  let heldBytes = 0;
  return (chunk) => {
    const end = chunk.lastIndexOf('\n') + 1;
    held.push(end > 0 ? chunk.subarray(0, end) : chunk);
    heldBytes += chunk.length;
    // A line that is too long is passed on unfinished, for the SDK to refuse.
    if (end === 0 && heldBytes <= MAX_MESSAGE_BYTES) return Buffer.alloc(0);
    const lines = Buffer.concat(held).toString().split('\n');
    held = end > 0 ? [chunk.subarray(end)] : [];
    heldBytes = held[0]?.length ?? 0;
    return Buffer.from(lines.map(markMessage).join('\n'));
  };
}

/** An HTTP response that holds one message, or a stream of events. */
export async function markResponse(response: Response): Promise<Response> {
  const type = response.headers.get('content-type')?.toLowerCase() ?? '';
  if (!response.ok || !response.body) return response;
  if (type.startsWith('application/json')) return new Response(markMessage(await response.text()), response);
  if (!type.startsWith('text/event-stream')) return response;
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(eventMarker());
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
}

/** The data of one event may be spread over several lines. It is passed on as one, before the event's blank line. */
function eventMarker(): TransformStream<string, string> {
  let unfinished = '';
  let afterReturn = false;
  let data: string[] = [];
  return new TransformStream({
    transform(chunk, output) {
      const lines = (afterReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n|\r|\n/);
      afterReturn = chunk.endsWith('\r');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        if (line.startsWith('data:')) data.push(line.replace(/^data: ?/, ''));
        else if (line !== '' || data.length === 0) output.enqueue(`${line}\n`);
        else {
          output.enqueue(`data: ${markMessage(data.join(' '))}\n\n`);
          data = [];
        }
      }
    },
  });
}
