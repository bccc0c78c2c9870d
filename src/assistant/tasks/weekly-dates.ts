/** Which of its weekday a date is in its month, from 1 to 5. */
export const weekInMonth = (date: string): number => Math.ceil(Number(date.slice(8, 10)) / 7);

/** The same in words. A fifth is always the last. */
export const nthInMonth = (date: string): string =>
  ['first', 'second', 'third', 'fourth'][weekInMonth(date) - 1] ?? 'last';
