import { STYLES, wrap } from '../../src/charts/text.ts';

export const unescaped = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;

/** Reads a finished SVG, and names each text that meets another, a line or a box not its own, or leaves its own. */
export function collisions(svg) {
  const [texts, boxes, lines, open] = [[], [], [], []];
  for (const [, tag, rest, content] of svg.matchAll(/<(\/?g|rect|path|text)\b([^>]*)>([^<]*)/g)) {
    const given = Object.fromEntries([...rest.matchAll(/(\S+)="(.*?)"/g)].map(([, name, value]) => [name, value]));
    const [x, y] = [Number(given.x), Number(given.y)];
    if (tag === 'g') open.push({});
    else if (tag === '/g') open.pop();
    else if (given.class === 'box') {
      const box = { left: x, top: y, right: x + Number(given.width), bottom: y + Number(given.height) };
      boxes.push(Object.assign(open.at(-1), box));
    } else if (given.class === 'line') {
      for (const stroke of given.d.split('M').slice(1)) {
        const points = stroke.split('L').map((point) => point.split(' ').map(Number));
        for (const [index, to] of points.slice(1).entries()) {
          const [xs, ys] = [0, 1].map((axis) => [points[index][axis], to[axis]].sort((a, b) => a - b));
          lines.push({ left: xs[0] - 1, right: xs[1] + 1, top: ys[0] - 1, bottom: ys[1] + 1 });
        }
      }
    } else if (tag === 'text' && (given.class in STYLES || given.class.endsWith('if-refused'))) {
      const text = unescaped(content);
      const { size } = STYLES[given.class] ?? { size: 11 };
      const width = given.class in STYLES ? wrap(text, given.class, Number.POSITIVE_INFINITY)[0].width : 10;
      const owners = open.filter((group) => 'left' in group);
      texts.push({ text, owners, left: x, right: x + width, top: y - size * 0.8, bottom: y + size * 0.22 });
    }
  }
  if (texts.length === 0 || lines.length === 0) return ['nothing was drawn'];
  return texts.flatMap((label) => {
    const owners = label.owners.length > 0 ? label.owners : boxes.slice(0, 1);
    const problems = [
      ...texts.filter((other) => other !== label && meet(label, other)).map((other) => `"${other.text}"`),
      ...lines.filter((line) => meet(label, line)).map(() => 'a line'),
      ...boxes.filter((box) => (owners.includes(box) ? !holds(box, label) : meet(box, label))).map(() => 'a box'),
    ];
    return problems.map((problem) => `"${label.text}" meets ${problem}`);
  });
}
