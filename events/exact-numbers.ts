// `JSON.parse` turns 1234567890123456789 into 1234567890123456800. Where we read JSON text ourselves, such a number
// is kept as a marked string. It can then be refused by name, or written out again with all of its digits.

/** It starts with a code point that Unicode sets aside for a program's own use. */
const MARK = '\uFDD0number:';
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const TOKEN = new RegExp(String.raw`\\.|"|${NUMBER}`, 'g');
/** The quotes are escaped where the JSON stands inside a text. */
const MARKED = new RegExp(String.raw`(?<!\\)(\\*)"${MARK}(${NUMBER})\1"`, 'g');
/** Every number with at most 15 digits and a short exponent survives. */
const MAY_CHANGE = /[\d.]{16}|\d[eE][+-]?\d{3}/;
/** A number above 2^53 with no more digits than this, such as 1e21, is taken to be meant as it is. */
const ROUND_NUMBER_DIGITS = 10;

/** JSON text in which each number that parsing would change is a string that starts with `mark`. */
export function markInexactNumbers(json: string, mark = MARK): string {
  if (!MAY_CHANGE.test(json)) return json;
  let inString = false;
  return json.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    return inString || !MAY_CHANGE.test(token) || survives(token) ? token : `"${mark}${token}"`;
  });
}

/** JSON text with the marked strings as numbers again. */
export const restoreNumbers = (json: string): string => (json.includes(MARK) ? json.replace(MARKED, '$2') : json);

/** A text without marks, for people and for the log. A marked number becomes a string of its digits. */
export const withoutMarks = (text: string): string => text.replaceAll(MARK, '');

/** The first number in a value that is marked, or so large that it may have been rounded before we got it. */
export function firstInexactNumber(value: unknown): { path: string[]; text: string } | undefined {
  if (typeof value === 'string')
    return value.startsWith(MARK) ? { path: [], text: value.slice(MARK.length) } : undefined;
  if (typeof value === 'number') {
    const mayBeRounded =
      Math.abs(value) > Number.MAX_SAFE_INTEGER && decimalOf(String(value)).digits.length > ROUND_NUMBER_DIGITS;
    return mayBeRounded ? { path: [], text: String(value) } : undefined;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, item] of Object.entries(value)) {
    const found = firstInexactNumber(item);
    if (found) return { ...found, path: [key, ...found.path] };
  }
  return undefined;
}

function survives(number: string): boolean {
  const [written, parsed] = [decimalOf(number), decimalOf(String(Number(number)))];
  return written.digits === parsed.digits && (written.digits === '' || written.exponent === parsed.exponent);
}

/** The significant digits, and the power of ten that makes 0.DIGITS the number's size. Zero has no digits. */
function decimalOf(number: string): { digits: string; exponent: number } {
  const [mantissa = '', power = '0'] = number.replace(/^-/, '').split(/e/i);
  const [whole = '', fraction = ''] = mantissa.split('.');
  const fromFirstDigit = (whole + fraction).replace(/^0+/, '');
  return {
    digits: fromFirstDigit.replace(/(?<!0)0+$/, ''),
    exponent: Number(power) + fromFirstDigit.length - fraction.length,
  };
}
