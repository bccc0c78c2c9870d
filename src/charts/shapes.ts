import type { ElkPoint } from 'elkjs/lib/elk-api.js';
import { labelOf, type State, type Transition } from './graph.ts';
import { type Line, wrap } from './text.ts';

export type Rect = { x: number; y: number; width: number; height: number };

/** Lines that belong together, such as those of one transition. */
export type Block = Rect & { lines: Line[]; transition?: Transition };
export type Edge = { strokes: ElkPoint[][]; labels: Block[] };

/** What a box holds is placed from its top left corner. */
export type Box = Rect & {
  kind: 'state' | 'start' | 'any';
  state?: State;
  blocks: Block[];
  boxes: Box[];
  edges: Edge[];
};
export type Inside = Pick<Box, 'width' | 'height' | 'boxes' | 'edges'>;

export const PAD = 10;
/** Kept free beside every name and label, so that a mark can come and go without a new layout. */
export const GUTTER = 13;

export const widest = (items: { width: number }[]) => Math.max(0, ...items.map(({ width }) => width));
export const tallness = (items: { height: number }[]) => items.reduce((sum, { height }) => sum + height, 0);

export function block(lines: Line[], transition?: Transition): Block {
  const room = transition || lines[0]?.style === 'name' ? GUTTER : 0;
  return { x: 0, y: 0, width: widest(lines) + room, height: tallness(lines) + 3, lines, transition };
}

export function labelBlock(transition: Transition, limit: number, leads = ''): Block {
  const [event, condition] = labelOf(transition);
  const whole = wrap(`${event} ${condition} ${leads}`, 'event', limit);
  const lines =
    whole.length === 1 ? whole : [...wrap(`${event} ${leads}`, 'event', limit), ...wrap(condition, 'guard', limit)];
  return block([...lines, ...wrap(transition.description, 'note', limit)], transition);
}

export function stack(blocks: Block[], x: number, y: number): Block[] {
  return blocks.map((each, index) => ({ ...each, x, y: y + tallness(blocks.slice(0, index)) }));
}

export function bare(kind: Box['kind'], width: number, height: number, blocks: Block[] = []): Box {
  return { kind, x: 0, y: 0, width, height, blocks, boxes: [], edges: [] };
}
