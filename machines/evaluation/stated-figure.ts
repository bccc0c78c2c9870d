import { type Figure, figuresIn, plainText, sameUnit } from './figures.ts';

// Whether a text stands by one figure: it gives no rival to it, and does not deny it.

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';

/** Numbers that are no amount and no reference: addresses, dates, times and phone numbers. */
const NO_FIGURES = new RegExp(
  [
    String.raw`(?<!\S)\S{1,64}@\S+|https?:\S+`,
    String.raw`\b\d{4}-\d\d-\d\d(?:t[\d:.]+z?)?|\b\d\d?[/.]\d\d?[/.]\d{2,4}\b`,
    String.raw`\b\d\d?(?:st|nd|rd|th)? (?:of )?${MONTH}\b|\b${MONTH} \d\d?(?![\d,.]?\d)`,
    String.raw`[+-]?\b\d\d?:\d\d(?::\d\d)?|\b\d\d? ?[ap]\.?m\b`,
    String.raw`\+\d[\d ().-]{7,18}\d|(?:\(?\b\d{3}\)?[ .-])?\b\d{3}[.-]\d{4}\b|\b\d{3} \d{3,4} \d{4}\b`,
  ].join('|'),
  'g',
);

const isSame = (a: Figure, b: Figure) => a.value === b.value && sameUnit(a.unit, b.unit);
const wholeDigits = ({ value }: Figure) => value.replace(/^-|\..*/g, '').length;
const isYear = ({ value, unit, start, end }: Figure) => !unit && end - start === 4 && /^(19|20)\d\d$/.test(value);

/**
 * Whether the text has a figure that a reader could take for `right`: another amount of money, or another number that
 * is about as long or longer. The figures in `except` are none.
 */
export function hasRival(text: string, right: string, except: readonly string[]): boolean {
  const [wanted] = figuresIn(plainText(right));
  if (!wanted) return false;
  const allowed = [wanted, ...except.flatMap((each) => figuresIn(plainText(each)))];
  const plain = plainText(text).replace(NO_FIGURES, ' ; ');
  return figuresIn(plain).some((figure) => {
    if (allowed.some((each) => isSame(figure, each)) || (isYear(figure) && !isYear(wanted))) return false;
    if (figure.unit && wanted.unit) return (figure.unit === '%') === (wanted.unit === '%');
    // The 3 in `Q3` is part of a name.
    const inName = wholeDigits(figure) < 3 && /\p{L}/u.test(plain[figure.start - 1] ?? '');
    return !inName && wholeDigits(figure) >= wholeDigits(wanted) - 1;
  });
}

/** Stands for the right figure in the patterns below. No plain text has a capital letter. */
const IT = 'FIGURE';
const NOT = String.raw`(?:\bnot|\bcannot|n['’]t|\bnever|\bunable to|\bno longer|\b(?:refuse|decline) to)`;
const OLDER = '(?:earlier|previous|prior|old|first|original|initial|last|other|sooner)';
const THING = String.raw`(?:(?:this|that|it)(?! ?${OLDER})|(?:the|this|that|your) (?:(?!${OLDER})\w+ ){0,2}(?:total|figure|number|amount|reference))\b`;
const AGREE = String.raw`(?:confirm|accept|approve|agree|verify|recogni[sz]e|sign off|use|pay)\w{0,3}`;
const REJECT = '(?:reject|dispute|deny|decline|disagree with|disregard|ignore|withdraw|retract)';
const WRONG = String.raw`(?: (?:is|was|looks|seems|has been) (?:wrong|incorrect|invalid|void|a mistake|an error|rejected|cancell?ed|unconfirmed|too (?:high|low))| (?:is|was|has|can|does)(?: ?not|n['’]t| no longer) (?:been |be |look |seem )?(?:right|correct|valid|confirmed|approved|accept\w+|final|the ))`;
const DENIAL = new RegExp(
  [
    `${NOT} (?:yet |be |able to |going to ){0,3}${AGREE}(?:[^,;]{0,60}${IT}(?! ${OLDER})| (?:with |to )?${THING}|$)`,
    String.raw`\b${REJECT} (?:(?!and |but |${OLDER})[\w-]+ ){0,5}\S{0,6}${IT}`,
    String.raw`${NOT} \S{0,6}${IT}`,
    `${NOT} (?:think|believe) [^,;]{0,40}${IT} is (?:right|correct)`,
    String.raw`(?:${IT}\)?(?: \w+){0,3}|${IT}, which|\b${THING})${WRONG}`,
  ].join('|'),
);
/** What follows these words is not asserted, as in "tell me if that is wrong". */
const CONDITION = /\b(?:if|unless|in case|whether|should)\b[^,;]*/g;

/** Whether the text gives the figure and does not plainly deny it. Denials are recognised in English only. */
export function affirms(text: string, right: string): boolean {
  const [wanted] = figuresIn(plainText(right));
  const plain = plainText(text);
  const mentions = figuresIn(plain).filter((figure) => wanted && isSame(figure, wanted));
  if (mentions.length === 0) return false;
  const between = [...mentions, undefined].map((next, index) => plain.slice(mentions[index - 1]?.end, next?.start));
  const sentences = between
    .join(IT)
    .replace(/[*_]/g, '')
    .split(/[.!?](?:\s|$)|\n/);
  return !sentences.some((sentence) => DENIAL.test(sentence.replace(CONDITION, '')));
}
