import type { ElkPoint } from 'elkjs/lib/elk-api.js';
import { type ChartState, type ChartTransition, labelOf } from './graph.ts';
import { type TextLine, wrap } from './text.ts';

export type Rect = { x: number; y: number; width: number; height: number };

/** Lines that belong together, such as those of one transition. */
export type TextBlock = Rect & { lines: TextLine[]; transition?: ChartTransition };
export type Edge = { strokes: ElkPoint[][]; labels: TextBlock[] };

/** The positions of a box's contents are relative to its top left corner. */
export type Box = Rect & {
  kind: 'state' | 'start' | 'any';
  state?: ChartState;
  blocks: TextBlock[];
  boxes: Box[];
  edges: Edge[];
};
export type BoxContents = Pick<Box, 'width' | 'height' | 'boxes' | 'edges'>;

export const PAD = 10;
/** Space beside every name and label, so that a mark can be shown or hidden without a new layout. */
export const GUTTER = 13;

export const maxWidth = (items: { width: number }[]) => Math.max(0, ...items.map(({ width }) => width));
export const totalHeight = (items: { height: number }[]) => items.reduce((sum, { height }) => sum + height, 0);

export function block(lines: TextLine[], transition?: ChartTransition): TextBlock {
  const room = transition || lines[0]?.style === 'name' ? GUTTER : 0;
  return { x: 0, y: 0, width: maxWidth(lines) + room, height: totalHeight(lines) + 3, lines, transition };
}

export function labelBlock(transition: ChartTransition, limit: number, leads = ''): TextBlock {
  const [event, condition] = labelOf(transition);
  const whole = wrap(`${event} ${condition} ${leads}`, 'event', limit);
  const lines =
    whole.length === 1 ? whole : [...wrap(`${event} ${leads}`, 'event', limit), ...wrap(condition, 'guard', limit)];
  return block([...lines, ...wrap(transition.description, 'note', limit)], transition);
}

export function stack(blocks: TextBlock[], x: number, y: number): TextBlock[] {
  return blocks.map((each, index) => ({ ...each, x, y: y + totalHeight(blocks.slice(0, index)) }));
}

export function emptyBox(kind: Box['kind'], width: number, height: number, blocks: TextBlock[] = []): Box {
  return { kind, x: 0, y: 0, width, height, blocks, boxes: [], edges: [] };
}
