import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text as readText } from 'node:stream/consumers';
import { InputError, messageOf } from './errors.ts';
import { useFileAs } from './file-roles.ts';
import { LIMITS } from './json.ts';
import { utf16Of } from './text-file.ts';

/** `text` has no byte-order mark and no space around it. `bytes` is where it lies, unless it came through a pipe. */
export type Line = { number: number; text: string; bytes?: { start: number; end: number } };

const LINE_FEED = 10;
const MAX_LINE_CHARS = LIMITS.eventChars + 1000;

/** The lines of an export, in batches. Node's readline would hold a line of any length, and gives no positions. */
export async function* linesOf(path: string): AsyncGenerator<Line[]> {
  useFileAs('input', path);
  try {
    const seekable = (await stat(path)).isFile();
    const decoder = new TextDecoder();
    let number = 0;
    let text = '';
    let start = 0;
    let position = 0;
    const finishLine = (): Line => {
      const line = { number: ++number, text: text.trim(), bytes: seekable ? { start, end: position - 1 } : undefined };
      text = '';
      start = position;
      return line;
    };
    for await (const chunk of createReadStream(path)) {
      if (position === 0 && utf16Of(chunk)) throw new Error('it is UTF-16, and an export must be saved as UTF-8');
      const lines: Line[] = [];
      for (const piece of piecesOf(chunk)) {
        text += decoder.decode(piece, { stream: true });
        position += piece.length;
        if (text.length > MAX_LINE_CHARS)
          throw new Error(`a line is longer than the limit of ${LIMITS.eventChars} characters`);
        if (piece.at(-1) === LINE_FEED) lines.push(finishLine());
      }
      yield lines;
    }
    text += decoder.decode();
    yield [finishLine()];
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Cuts a chunk after each line feed. */
function* piecesOf(chunk: Buffer): Generator<Buffer> {
  for (let start = 0; start < chunk.length; ) {
    const feed = chunk.indexOf(LINE_FEED, start);
    const end = feed === -1 ? chunk.length : feed + 1;
    yield chunk.subarray(start, end);
    start = end;
  }
}

/** A way to get a line's text again later. A file is read again; only a line from a pipe has to stay in memory. */
export const keepLine = (path: string, { text, bytes }: Line): (() => Promise<string>) =>
  bytes ? fromFile(path, bytes) : fromMemory(text);

const fromMemory = (text: string) => async () => text;

const fromFile = (path: string, bytes: Line['bytes']) => async () => {
  try {
    return (await readText(createReadStream(path, bytes))).trim();
  } catch (error) {
    throw unreadable(path, error);
  }
};

const unreadable = (path: string, error: unknown) =>
  new InputError(`Cannot read ${path}: ${messageOf(error)}. Name a file that "interlock export" wrote.`);
