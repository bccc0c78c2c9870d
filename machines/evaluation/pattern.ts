import { memo } from '../../events/memo.ts';

// JavaScript's own regular expressions backtrack, so `(a+)+$` can take years on a short text. This matcher follows all
// the ways through a pattern at once, and reads each character of the text once. JavaScript still checks the syntax, and
// decides what each single character class or anchor means.

/** A step takes one character, or tests a position and takes none. A step with no `test` only branches. */
type Step = { test?: RegExp; takesCharacter?: boolean; next: Step[] };

/** Builds the steps of one part of a pattern, in front of those that follow it. */
type Part = (next: Step) => Step;

const MAX_STEPS = 2000;
const TOKEN =
  /\((?:\?(?::|<?[=!]|<[^>]+>))?|(?:[*+?]|\{\d+,?\d*\})\??|\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u\w{4}|x\w\w|c\w|.)|./gsu;
const ANCHORS = ['^', '$', '\\b', '\\B'];
const COUNTS: Record<string, [number, number]> = { '*': [0, Infinity], '+': [1, Infinity], '?': [0, 1] };

/** How often a token such as `+` or `{2,5}` repeats the part before it. */
function countsOf(token = ''): [least: number, most: number] | undefined {
  const [, least, comma, most] = /^\{(\d+)(,?)(\d*)\}/.exec(token) ?? [];
  if (least === undefined) return COUNTS[token.charAt(0)];
  return [Number(least), comma ? Number(most || Infinity) : Number(least)];
}

const compile = memo((pattern: string): { first: Step; last: Step } => {
  // This throws for a mistake of syntax, so the parser below meets none.
  new RegExp(pattern, 'iu');
  const tokens = (pattern.match(TOKEN) ?? []).reverse();
  let size = 0;
  const counted = (step: Step) => {
    if (++size > MAX_STEPS) throw new SyntaxError('It is too large. Use smaller counts in { }');
    return step;
  };

  function alternatives(): Part {
    let sequence: Part[] = [];
    const options = [sequence];
    for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
      if (token === '|') {
        sequence = [];
        options.push(sequence);
      } else sequence.push(repeated(single(token)));
    }
    return (next) => counted({ next: options.map((parts) => parts.reduceRight((rest, part) => part(rest), next)) });
  }

  function single(token: string): Part {
    if (/^\(\?<?[=!]|^\\[1-9k]/.test(token))
      throw new SyntaxError('Lookahead, lookbehind and backreferences are not supported');
    if (token.startsWith('(')) return alternatives();
    const test = new RegExp(token, 'isuy');
    return (next) => counted({ test, takesCharacter: !ANCHORS.includes(token), next: [next] });
  }

  function repeated(part: Part): Part {
    const counts = countsOf(tokens.at(-1));
    if (!counts) return part;
    tokens.pop();
    const [least, most] = counts;
    return (next) => {
      let first = next;
      if (most === Infinity) {
        first = counted({ next: [next] });
        first.next.push(part(first));
      } else for (let count = least; count < most; count++) first = counted({ next: [part(first), next] });
      for (let count = 0; count < least; count++) first = counted({ next: [part(first)] });
      return first;
    };
  }

  const last: Step = { next: [] };
  return { first: alternatives()(last), last };
});

/** Whether a regular expression matches somewhere in the text, in any letter case. Throws if it is no usable pattern. */
export function matchesPattern(pattern: string, text: string): boolean {
  const { first, last } = compile(pattern);
  let waiting: Step[] = [];
  for (let at = 0; at <= text.length; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) {
    const reached = new Set([first, ...waiting]);
    waiting = [];
    // A set's loop also visits what is added during it.
    for (const { test, takesCharacter, next } of reached) {
      if (test) test.lastIndex = at;
      if (test && !test.test(text)) continue;
      if (takesCharacter) waiting.push(...next);
      else for (const step of next) reached.add(step);
    }
    if (reached.has(last)) return true;
  }
  return false;
}
