import { isUtf8 } from 'node:buffer';
import { InputError } from './errors.ts';

/** The kind of UTF-16 that a file's byte-order mark names, if it names one. */
export const utf16Of = ([first, second]: Uint8Array) =>
  first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : undefined;

/**
 * The text of a file that a user wrote: UTF-8, or UTF-16 with a byte-order mark, as Windows PowerShell saves it. Any
 * other encoding could only be guessed, so it is refused.
 */
export function decodeTextFile(name: string, bytes: Uint8Array): string {
  const utf16 = utf16Of(bytes);
  const text = new TextDecoder(utf16).decode(bytes);
  const bad = text.search(!utf16 && isUtf8(bytes) ? /\0/ : /[\0\ufffd]/);
  if (bad < 0) return text;
  const likely = utf16 || text.includes('\0') ? 'UTF-16 or UTF-32' : 'Windows-1252 or another old encoding';
  const line = text.slice(0, bad).split('\n').length;
  throw new InputError(`${name}:${line}: this is not UTF-8. It may be ${likely}. Save the file as UTF-8.`);
}
