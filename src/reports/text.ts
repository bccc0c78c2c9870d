/** Control characters, and characters that hide or reorder text. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Zs} ]/gu;

const escaped = (char: string) =>
  char.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Makes untrusted text safe for one line of a terminal or a page. Invisible characters are shown as escapes. */
export const visible = (text: string): string =>
  text.replace(UNSEEN, (char) => (char === '\n' ? '\\n' : escaped(char)));

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;

/** As `12,345`. `toLocaleString` is not used, since it loads locale data and depends on the host. */
export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** Quotes one word of a shell command, if it needs quotes. */
export const quoted = (word: string): string =>
  /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** As `0.4 s`, `42 s`, `17 min` or `2 h 5 min`. */
export function duration(ms: number): string {
  if (ms < 99_500) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  const minutes = Math.round(ms / 60_000);
  return minutes < 60 ? `${minutes} min` : `${number(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

/** As `42%`, with decimals near the ends. Only all is `100%`, and only none is `0%`. */
export function percent(share: number): string {
  const decimals = share > 0.99 || share < 0.01 ? 2 : share > 0.9 || share < 0.1 ? 1 : 0;
  const rounded = Number((share * 100).toFixed(decimals));
  if (rounded === 100 && share < 1) return '>99.99%';
  return rounded === 0 && share > 0 ? '<0.01%' : `${rounded}%`;
}
