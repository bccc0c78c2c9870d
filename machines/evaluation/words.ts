import { memo } from '../../events/memo.ts';
import { figuresIn, plainText, sameUnit } from './figures.ts';

/** In scripts without spaces, each character is a word. */
const WORD = /\d+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}])+|\p{L}/gu;

export const wordsOf = (text: string): string[] => plainText(text).match(WORD) ?? [];

/**
 * Words and figures run together, so that spacing and hyphens play no part. `edges` are the positions at which one
 * begins or ends, and `units` has the unit of each figure by its position.
 */
type Joined = { text: string; edges: Set<number>; units: Map<number, string | undefined> };

function join(text: string, withFigures: boolean): Joined {
  const plain = plainText(text);
  const joined: Joined = { text: '', edges: new Set([0]), units: new Map() };
  const add = (part: string) => {
    joined.text += part;
    joined.edges.add(joined.text.length);
  };
  let position = 0;
  for (const { value, unit, start, end } of withFigures ? figuresIn(plain) : []) {
    plain.slice(position, start).match(WORD)?.forEach(add);
    joined.units.set(joined.text.length, unit);
    add(`<${value}>`);
    position = end;
  }
  plain.slice(position).match(WORD)?.forEach(add);
  return joined;
}

const phraseOf = memo((phrase: string) => join(phrase, true));

/**
 * Gives a test of whether `text` holds a phrase as whole words and figures. `walk-through` holds `walkthrough` and
 * `$4,250.00` holds `4250`, but `14250`, `-4250` and `4250 million` do not.
 */
export function phraseFinder(text: string): (phrase: string) => boolean {
  let withFigures: Joined | undefined;
  // A figure takes in the words of its unit and scale, so a phrase with no figure is looked for in the bare words.
  let bare: Joined | undefined;
  return (phrase) => {
    const wanted = phraseOf(phrase);
    if (wanted.text === '') return plainText(text).includes(plainText(phrase));
    if (wanted.units.size > 0) {
      withFigures ??= join(text, true);
      return holds(withFigures, wanted);
    }
    bare ??= join(text, false);
    return holds(bare, wanted);
  };
}

function holds({ text, edges, units }: Joined, wanted: Joined): boolean {
  for (let at = text.indexOf(wanted.text); at >= 0; at = text.indexOf(wanted.text, at + 1)) {
    const isWhole = edges.has(at) && edges.has(at + wanted.text.length);
    if (isWhole && [...wanted.units].every(([offset, unit]) => sameUnit(unit, units.get(at + offset)))) return true;
  }
  return false;
}

/** A title's words and symbols, without its spaces and punctuation. */
const partsOf = (title: string): string[] => plainText(title).match(/[\p{L}\p{M}\p{N}]+|\p{So}/gu) ?? [];

/** Whether two titles differ only in case, spacing and punctuation, and in words of `mayAdd` before or after. */
export function isLike(actual: string, title: string, mayAdd: readonly string[] = []): boolean {
  const wanted = partsOf(title).join('');
  const parts = partsOf(actual);
  const allowed = new Set(mayAdd.flatMap(partsOf));
  const afterLastOwn = parts.findLastIndex((part) => !allowed.has(part)) + 1;
  for (const [first, part] of parts.entries()) {
    let [text, end] = ['', first];
    while (text.length < wanted.length && end < parts.length) text += parts[end++];
    if (text === wanted && end >= afterLastOwn) return true;
    if (!allowed.has(part)) break;
  }
  return actual === title;
}
