const UNITS =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety';
const VALUES = new Map([
  ...UNITS.split(' ').map((word, index) => [word, index + 1] as const),
  ...TENS.split(' ').map((word, index) => [word, (index + 2) * 10] as const),
]);
const SCALES: Record<string, number> = { thousand: 1e3, million: 1e6 };
const SIGNS: Record<string, string> = { dollars: '$', usd: '$', euros: '€', eur: '€', pounds: '£', gbp: '£' };

const SMALL = [...VALUES.keys()].join('|');
const IN_WORDS = `(?:${SMALL})(?:(?:-|,? (?:and )?)(?:${SMALL}|hundred|thousand|million)\\b){0,12}`;
const SUM = new RegExp(`(?<![\\w$€£.,-])(${IN_WORDS}|\\d[\\d,.]{0,15}) (${Object.keys(SIGNS).join('|')})\\b`, 'g');

/** Writes the sums of a lower-case text with a sign and digits: "forty-two thousand dollars" becomes "$42000". */
export const withSumsInDigits = (text: string): string =>
  text
    .replace(/\b(usd|eur|gbp) ?(?=\d)/g, (_, currency: string) => SIGNS[currency] ?? '')
    .replace(SUM, (_, sum: string, currency: string) => SIGNS[currency] + (/^\d/.test(sum) ? sum : `${valueIn(sum)}`));

function valueIn(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.split(/\W+/)) {
    const scale = SCALES[word];
    if (scale) [total, group] = [total + group * scale, 0];
    else group = word === 'hundred' ? group * 100 : group + (VALUES.get(word) ?? 0);
  }
  return total + group;
}

/** The value of a word such as "three", or 0. */
export const countOf = (word: string): number => (word === 'dozen' ? 12 : (VALUES.get(word) ?? 0));
