import { createRequire } from 'node:module';
import type { ELK, ElkNode, ElkPoint } from 'elkjs/lib/elk-api.js';
import { memo } from '../../events/memo.ts';
import { arrowsIn } from './arrows.ts';
import type { ChartState } from './graph.ts';
import {
  type Box,
  type BoxContents,
  block,
  emptyBox,
  GUTTER,
  labelBlock,
  maxWidth,
  PAD,
  type Rect,
  stack,
  type TextBlock,
  totalHeight,
} from './shapes.ts';
import { wrap } from './text.ts';

let elk: ELK | undefined;

/** Layouts are cached, since the stages of all workflows come in only a few shapes. */
const laidOut = memo((graph: string): Promise<ElkNode> => {
  // `require` is used, since `import` would first scan the library's 1.6 MB for exports.
  const loaded: ELK = elk ?? new (createRequire(import.meta.url)('elkjs/lib/elk.bundled.js'))();
  elk = loaded;
  return loaded.layout<ElkNode>(JSON.parse(graph));
});
const runElk = (graph: ElkNode) => laidOut(JSON.stringify(graph));

const OPTIONS = {
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.padding': '[top=0,left=0,bottom=0,right=0]',
  'elk.spacing.nodeNode': '14',
  'elk.spacing.edgeNode': '12',
  'elk.spacing.edgeEdge': '10',
  'elk.spacing.edgeLabel': '0',
  'elk.layered.spacing.nodeNodeBetweenLayers': '18',
  'elk.layered.spacing.edgeNodeBetweenLayers': '14',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '9',
  'elk.layered.cycleBreaking.strategy': 'MODEL_ORDER',
  'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
};

/** Places the children of a compound state, and the lines between them. */
export async function layOutConnected(state: ChartState, children: Box[]): Promise<BoxContents> {
  const arrows = arrowsIn(state);
  const caption = block(wrap('any state', 'note', 100));
  const any = emptyBox('any', caption.width + 2 * PAD, 26, stack([caption], PAD, 6));
  const boxes = [emptyBox('start', 10, 10), ...(arrows.some(({ from }) => !from) ? [any] : []), ...children];
  const idOf = (child?: ChartState) => String(child ? boxes.findIndex((box) => box.state === child) : 1);
  const links = [
    { from: '0', to: idOf(state.states.find((child) => child.initial)), labels: [] },
    ...arrows.map(({ from, to, transitions }) => ({
      from: idOf(from),
      to: idOf(to),
      labels: transitions.map((transition) => labelBlock(transition, 95)),
    })),
  ];
  const laid = await runElk({
    id: 'root',
    layoutOptions: OPTIONS,
    children: boxes.map(({ width, height }, index) => ({ id: String(index), width, height })),
    edges: links.map(({ from, to, labels }, index) => ({
      id: `e${index}`,
      sources: [from],
      targets: [to],
      labels:
        labels.length > 0
          ? [{ text: 'label', ...sizeOf(labels), layoutOptions: { 'elk.edgeLabels.inline': 'true' } }]
          : [],
    })),
  });
  const at = ({ x = 0, y = 0 }: Partial<ElkPoint> = {}) => ({ x: Math.round(x), y: Math.round(y) });
  return {
    width: Math.ceil(laid.width ?? 0),
    height: Math.ceil(laid.height ?? 0),
    boxes: boxes.map((box, index) => ({ ...box, ...at(laid.children?.[index]) })),
    edges: links.map(({ labels }, index) => {
      const edge = laid.edges?.[index];
      const place = { ...at(edge?.labels?.[0]), ...sizeOf(labels) };
      const points = edge?.sections?.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]);
      return {
        strokes: splitAroundLabel(place, points?.map(at) ?? []),
        labels: stack(labels, place.x, place.y + 1).map((label) => ({ ...label, width: place.width })),
      };
    }),
  };
}

/** A label's lines are centred, and a mark goes before the first. */
const sizeOf = (labels: TextBlock[]) => ({
  width: Math.max(0, ...labels.map(({ lines }) => Math.max(maxWidth(lines), maxWidth(lines.slice(0, 1)) + GUTTER))),
  height: totalHeight(labels) + 2,
});

/** Breaks a line where it passes through its own label, so that it is clear which line the label belongs to. */
function splitAroundLabel({ x, y, width, height }: Rect, points: ElkPoint[]): ElkPoint[][] {
  for (const [index, to] of points.entries()) {
    const from = points[index - 1];
    if (!from || to.x <= x || to.x >= x + width || from.y < y + height / 2 === to.y < y + height / 2) continue;
    const [enters, leaves] = from.y < to.y ? [y, y + height] : [y + height, y];
    return [
      [...points.slice(0, index), { x: to.x, y: enters }],
      [{ x: to.x, y: leaves }, ...points.slice(index)],
    ];
  }
  return [points];
}
