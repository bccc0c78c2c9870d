import type { ChartState } from './graph.ts';
import { layOut } from './layout.ts';
import { type ChartMarks, classesOf, GLYPHS } from './marks.ts';
import { type Box, type Edge, GUTTER, PAD, type TextBlock } from './shapes.ts';
import { CSS } from './style.ts';
import { printable, type TextLine, wrap } from './text.ts';

const xml = (text: string) => printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

const LEGEND = `${GLYPHS.current} now, ${GLYPHS.taken} on the path, ${GLYPHS.refused} refused.`;

/**
 * Each state is a `.state[data-state]` and each transition a `.transition[data-transition]`. Marks are only CSS
 * classes on these, so a page can move them. The SVG has no `id` attributes, so a page can hold many charts.
 */
export async function svgOf(root: ChartState, marks?: ChartMarks): Promise<string> {
  const box = await layOut(root);
  const footer = marks ? [marks.caption, LEGEND].flatMap((text) => wrap(text, 'event', box.width - 2 * PAD)) : [];
  const frame = { ...box, height: footer.reduce((sum, line) => sum + line.height, box.height + (marks ? PAD : 0)) };
  const [width, height] = [frame.width + 2, frame.height + 2];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" class="chart" data-machine="${xml(root.name)}" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<title>State chart: ${xml(root.name)}</title>`,
    `<style>\n${CSS}\n</style>`,
    ...drawBox({ ...frame, x: 1, y: 1 }, marks),
    ...drawLines(footer, box.height, () => PAD + 1),
    '</svg>\n',
  ].join('\n');
}

function drawLines(lines: TextLine[], top: number, left: (line: TextLine, index: number) => number): string[] {
  let y = top;
  return lines.map((line, index) => {
    const { text, style, height } = line;
    y += height;
    return `<text class="${style}" x="${Math.round(left(line, index))}" y="${y - 3}">${xml(text)}</text>`;
  });
}

const drawGlyphs = (names: (keyof typeof GLYPHS)[], x: number, y: number) =>
  names.map((name) => `<text class="mark if-${name}" x="${x}" y="${y}">${GLYPHS[name]}</text>`);

function drawBox(box: Box, marks?: ChartMarks, parent?: Box): string[] {
  const { kind, state, x, y, width, height } = box;
  if (kind === 'start')
    return [`<circle class="start" cx="${x + width / 2}" cy="${y + height / 2}" r="${width / 2}"/>`];
  const moved = <T extends { x: number; y: number }>(item: T): T => ({ ...item, x: item.x + x, y: item.y + y });
  const rect = (name: string, inset: number) =>
    `<rect class="${name}" x="${x + inset}" y="${y + inset}" width="${width - 2 * inset}" height="${height - 2 * inset}" rx="${8 - inset}"/>`;
  const leaf = state?.states.length === 0;
  const classes = [
    kind,
    box.boxes.length > 0 && 'holder',
    parent?.state?.type === 'parallel' && 'region',
    state?.initial && 'initial',
    state?.type === 'final' && 'final',
    ...(state ? classesOf(marks, state.id) : []),
  ];
  return [
    `<g class="${classes.filter(Boolean).join(' ')}"${state ? ` data-state="${xml(state.id)}"` : ''}>`,
    rect('box', 0),
    ...(state?.type === 'final' ? [rect('ring', 3)] : []),
    ...(leaf ? drawGlyphs(['visited', 'current', 'refused'], x + width - PAD - 9, y + PAD + 10) : []),
    ...box.blocks.flatMap((block) => drawBlock(moved(block), marks)),
    ...box.boxes.flatMap((child) => drawBox(moved(child), marks, box)),
    ...box.edges.flatMap(({ strokes, labels }) =>
      drawEdge({ strokes: strokes.map((points) => points.map(moved)), labels: labels.map(moved) }, marks),
    ),
    '</g>',
  ];
}

function drawBlock({ x, y, width, lines, transition }: TextBlock, marks?: ChartMarks, trail?: string): string[] {
  if (!transition) return drawLines(lines, y, () => x);
  const left = (line: TextLine | undefined, index: number) =>
    trail ? x + Math.max((width - (line?.width ?? 0)) / 2, index === 0 ? GUTTER : 0) : x + GUTTER;
  return [
    `<g class="${['transition', ...classesOf(marks, transition.id)].join(' ')}" data-transition="${xml(transition.id)}">`,
    ...(trail ? [`<path class="trail" d="${trail}"/>`] : []),
    ...drawGlyphs(['taken', 'refused'], Math.round(left(lines[0], 0)) - GUTTER + 1, y + 11),
    ...drawLines(lines, y, left),
    '</g>',
  ];
}

function drawEdge({ strokes, labels }: Edge, marks?: ChartMarks): string[] {
  const [from, tip] = strokes.flat().slice(-2);
  if (!from || !tip) return [];
  const [dx, dy] = [Math.sign(tip.x - from.x), Math.sign(tip.y - from.y)];
  const arrowCorner = (side: number) => `${tip.x - 7 * dx + side * dy} ${tip.y - 7 * dy - side * dx}`;
  const head = `M${arrowCorner(4)}L${tip.x} ${tip.y}L${arrowCorner(-4)}`;
  const line = strokes.map((points) => `M${points.map(({ x, y }) => `${x} ${y}`).join('L')}`).join('');
  return [
    `<path class="line" d="${line}"/>`,
    `<path class="head" d="${head}Z"/>`,
    ...labels.flatMap((label) => drawBlock(label, marks, line + head)),
  ];
}
