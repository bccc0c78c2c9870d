/** A number in a text. `value` is exact, with its sign and scale: `-€4.5k` has the value `-4500` and the unit `EUR`. */
export type Figure = { value: string; unit?: string; start: number; end: number };

/** The spellings of each unit. `$` is any dollar. */
const UNITS = Object.entries({
  USD: 'us\\$|usd|u\\.?s\\.? dollars?',
  CAD: 'ca?\\$|cad|canadian dollars?',
  AUD: 'au?\\$|aud|australian dollars?',
  $: '\\$|dollars?',
  EUR: '€|eur|euros?',
  GBP: '£|gbp|pounds?',
  JPY: '¥|jpy|yen',
  INR: '₹|inr|rupees?',
  CHF: 'chf|francs?',
  CNY: 'cny|yuan',
  MXN: 'mxn|pesos?',
  BTC: '₿|btc|bitcoins?',
  cents: '¢|cents?',
  '%': '%|per ?cent',
});
const DOLLARS = ['USD', 'CAD', 'AUD'];
const UNIT = `(?:${UNITS.map(([, spellings]) => spellings).join('|')}|\\p{Sc})`;
const UNIT_NAMES = UNITS.map(([name, spellings]) => [name, new RegExp(`^(?:${spellings})$`)] as const);

const ZEROS: Record<string, number> = {
  hundred: 2,
  k: 3,
  thousand: 3,
  m: 6,
  mn: 6,
  million: 6,
  b: 9,
  bn: 9,
  billion: 9,
  trillion: 12,
};

/** `48.250,00`, and `4,50` or `48.250` beside a euro sign. */
const DECIMAL_COMMA = String.raw`\d{1,3}(?:[. ]\d{3}){1,6},\d\d?(?!\d)|(?<=€ ?)\d+,\d\d(?!\d)|(?:\d+,\d\d|\d{1,3}(?:\.\d{3}){1,6})(?= ?(?:€|eur))`;
/** `48,250`, `1,48,250` and `48 250`. Digits with spaces are one number only if no other digits are next to them. */
const GROUPED = String.raw`\d{1,3}(?:,\d\d){0,3}(?:[,'’]\d{3}){1,6}(?!\d)|(?<![\p{L}\d:/]|\d[ -])\d{1,3}(?: \d{3}){1,6}(?![ -]?\d)`;

const FIGURE = new RegExp(
  [
    // A hyphen that follows a word or a number is no sign, as in `PO-73164` and `9-11`.
    String.raw`(?<minus>\b(?:minus|negative) |(?<![\p{L}\p{N}\p{Pd})%])[-−–])?`,
    String.raw`(?:(?<before>(?:(?<!\p{L})|(?=\p{Sc}))(?!%|per|cent)${UNIT}) ?(?:\$ ?)?(?<minusAfterUnit>[-−])?)?`,
    String.raw`(?:(?<european>${DECIMAL_COMMA})|(?<plain>(?:${GROUPED}|\d+)(?:\.\d+)?))`,
    String.raw`(?:(?<scale>k|[ -]?(?:hundred|thousand|[mb]illion|trillion|[mb]n)|(?<=\p{Sc} ?[\d,.]{1,20}) ?[kmb])(?![\p{L}\d]))?`,
    String.raw`(?: ?\(?(?<after>${UNIT})(?!\p{L}| ?\d))?`,
  ].join(''),
  'gu',
);

/** One spelling of a text: lower case, with every kind of space as a plain one. Positions of figures refer to it. */
export const plainText = (text: string): string => text.normalize('NFKC').toLowerCase();

export function figuresIn(plain: string): Figure[] {
  return [...plain.matchAll(FIGURE)].map(({ 0: written, index: start, groups = {} }) => {
    const { minus, minusAfterUnit, before, european, scale = '', after } = groups;
    const digits = european?.replace(/[. ]/g, '').replace(',', '.') ?? groups.plain?.replace(/[^\d.]/g, '') ?? '';
    const value = (minus || minusAfterUnit ? '-' : '') + scaled(digits, ZEROS[scale.replace(/^[ -]/, '')] ?? 0);
    // In `$50 CAD`, the later unit is the more exact.
    const unit = after ?? before;
    const name = unit && (UNIT_NAMES.find(([, spellings]) => spellings.test(unit))?.[0] ?? unit);
    return { value, unit: name, start, end: start + written.length };
  });
}

/** Moves the decimal point in the text, since a float would round a long number. The zeros in `007` stay. */
function scaled(digits: string, zeros: number): string {
  const [whole = '', fraction = ''] = digits.split('.');
  const moved = whole + fraction.slice(0, zeros).padEnd(zeros, '0');
  const rest = fraction.slice(zeros).replace(/(?<!0)0+$/, '');
  return (zeros > 0 ? moved.replace(/^0+(?=\d)/, '') : moved) + (rest && `.${rest}`);
}

/** A figure with no unit goes with any unit. */
export function sameUnit(a: string | undefined, b: string | undefined): boolean {
  if (a === undefined || b === undefined || a === b) return true;
  return (a === '$' && DOLLARS.includes(b)) || (b === '$' && DOLLARS.includes(a));
}
