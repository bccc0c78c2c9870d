export const STYLES = {
  title: { size: 15, bold: true },
  name: { size: 13, bold: true },
  event: { size: 11.5, bold: false },
  guard: { size: 11.5, bold: false },
  note: { size: 11, bold: false },
};
type TextStyle = keyof typeof STYLES;

export type TextLine = { text: string; style: TextStyle; width: number; height: number };

/** Replaces the characters that XML forbids, and those that hide or reorder text. */
export const printable = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\p{Cc}\p{Cf}\p{Cs}\ufffe\uffff]/gu, '\ufffd');

/** The widths of characters in ems, rounded up, for Arial, Helvetica and Liberation Sans, which share their metrics. */
const EMS: [RegExp, number][] = [
  [/[ijlftI .,:;'![\]/]/, 0.28],
  [/[r()-]/, 0.34],
  [/[cksvxyzJ]/, 0.5],
  [/[a-ln-v\d_L]/, 0.56],
  [/[ABEFKPSTVXYZ]/, 0.67],
  [/[CDHNRUw]/, 0.73],
  [/[GOQ]/, 0.78],
  [/[mM]/, 0.84],
  [/\p{Extended_Pictographic}/u, 1.4],
];

function widthOf(text: string, style: TextStyle): number {
  const { size, bold } = STYLES[style];
  let ems = 0;
  for (const char of text) ems += (EMS.find(([chars]) => chars.test(char))?.[1] ?? 1.05) + (bold ? 0.06 : 0);
  return Math.ceil(ems * size);
}

/** Breaks at spaces, and inside a word only past 32 characters. */
export function wrap(text: string | undefined, style: TextStyle, limit: number): TextLine[] {
  const lines: string[] = [];
  for (const word of printable(text ?? '').match(/\S{1,32}/gu) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer, style) <= limit) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  const height = Math.ceil(STYLES[style].size * 1.2);
  return lines.map((line) => ({ text: line, style, width: widthOf(line, style), height }));
}
