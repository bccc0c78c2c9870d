import type { ElkPoint } from 'elkjs/lib/elk-api.js';
import { listedIn } from './arrows.ts';
import type { ChartState } from './graph.ts';
import { layOutConnected } from './routing.ts';
import {
  type Box,
  type BoxContents,
  block,
  emptyBox,
  labelBlock,
  maxWidth,
  PAD,
  stack,
  totalHeight,
} from './shapes.ts';
import { wrap } from './text.ts';

const ROW_WIDTH = 940;

export async function layOut(state: ChartState, parent?: ChartState): Promise<Box> {
  const children = await Promise.all(state.states.map((child) => layOut(child, state)));
  const inside = state.type === 'compound' ? await layOutConnected(state, children) : layOutRegions(children);
  const limit = Math.max(inside.width, !parent ? 300 : state.type === 'final' ? 90 : 160);
  const blocks = [
    block(wrap(state.name, parent ? 'name' : 'title', limit)),
    block(wrap(state.description, 'note', limit)),
    block(wrap(state.type === 'parallel' ? 'The dashed regions run side by side.' : '', 'note', limit)),
    ...listedIn(state, parent).map(({ transition, leads }) => labelBlock(transition, limit + 20, leads)),
  ].filter(({ lines }) => lines.length > 0);

  const width = Math.max(maxWidth(blocks), inside.width) + 2 * PAD;
  const top = PAD - 2 + totalHeight(blocks) + (children.length > 0 ? 6 : -5);
  const left = Math.round((width - inside.width) / 2);
  const moved = <T extends ElkPoint>(item: T): T => ({ ...item, x: item.x + left, y: item.y + top });
  return {
    ...emptyBox('state', width, top + inside.height + PAD),
    state,
    blocks: stack(blocks, PAD, PAD - 2),
    boxes: inside.boxes.map(moved),
    edges: inside.edges.map(({ strokes, labels }) => ({
      strokes: strokes.map((points) => points.map(moved)),
      labels: labels.map(moved),
    })),
  };
}

/** Parallel regions, in reading order, in rows of one height. */
function layOutRegions(regions: Box[]): BoxContents {
  const rows: Box[][] = [];
  let x = Number.POSITIVE_INFINITY;
  for (const region of regions) {
    if (x + region.width > ROW_WIDTH) {
      rows.push([]);
      x = 0;
    }
    rows.at(-1)?.push({ ...region, x });
    x += region.width + PAD;
  }
  let bottom = -PAD;
  const boxes = rows.flatMap((row) => {
    const [y, height] = [bottom + PAD, Math.max(...row.map((box) => box.height))];
    bottom = y + height;
    return row.map((box) => ({ ...box, y, height }));
  });
  return {
    width: Math.max(0, ...boxes.map((box) => box.x + box.width)),
    height: Math.max(0, bottom),
    boxes,
    edges: [],
  };
}
