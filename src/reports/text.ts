/** Controls, and characters that hide or reorder text. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Zs} ]/gu;

const escaped = (char: string) =>
  char.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Text from a model, a server or a file, made safe for one line of a terminal or a page. Nothing is hidden: it is spelt out. */
export const visible = (text: string): string =>
  text.replace(UNSEEN, (char) => (char === '\n' ? '\\n' : escaped(char)));

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;

/** Not toLocaleString, which loads locale data and follows the host. */
export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** One word of a command to copy. */
export const quoted = (word: string): string =>
  /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const percent = (share: number): string =>
  `${Number((share * 100).toFixed(share > 0.99 || share < 0.01 ? 2 : share > 0.9 || share < 0.1 ? 1 : 0))}%`;
