import { counted } from './text.ts';

/**
 * One line for an approver to read. Its text is safe to print: hidden characters are spelt out, and other people's words
 * are quoted or stand behind a margin of ours. `aside` is an ending of the text that matters less than the rest. A page
 * shows `linked` in its place: the same in other words, with a link where the text has a request's id.
 */
export type Line = { text: string; tone?: Tone; aside?: string; linked?: { text: string; id: string } };
export type Tone = 'heading' | 'added' | 'removed' | 'warning' | 'soft';

/** Whether something is added, is removed or stays, with the sign and the tone that show it. */
export const SIDES = {
  added: { sign: '+', tone: 'added' },
  removed: { sign: '-', tone: 'removed' },
  kept: { sign: ' ', tone: 'soft' },
} as const;
export type Side = keyof typeof SIDES;

export const soft = (text: string): Line => ({ text, tone: 'soft' });
export const warning = (text: string): Line => ({ text: `! ${text}`, tone: 'warning' });

export const indented = (lines: Line[]): Line[] => lines.map((line) => ({ ...line, text: `  ${line.text}` }));

export const onSide = (side: Side, lines: Line[]): Line[] =>
  lines.map(({ text }) => ({ text: `${SIDES[side].sign} ${text}`, tone: SIDES[side].tone }));

/** The first `most` lines, and a count of the rest. */
export const atMost = (most: number, lines: Line[], what = 'line'): Line[] =>
  lines.length <= most + 1
    ? lines
    : [...lines.slice(0, most), soft(`  … and ${counted(lines.length - most, `more ${what}`)}`)];
