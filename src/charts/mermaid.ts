import { arrowsIn, listedIn } from './arrows.ts';
import { type ChartState, type ChartTransition, labelOf } from './graph.ts';
import { type ChartMarks, classesOf, GLYPHS } from './marks.ts';
import { printable } from './text.ts';

/** Escapes whatever Mermaid or its Markdown could interpret. Mermaid obeys `direction LR` even inside a label. */
const text = (raw: string) =>
  printable(raw).replace(
    /[^\p{L}\p{N} ,.'_→↻-]|(?<![a-z\d])_|_(?![a-z\d])|(?<=direction) |^[-\d]|(?<=-)-/giu,
    (char) => `#${char.codePointAt(0)};`,
  );

export function mermaidOf(root: ChartState, marks?: ChartMarks): string {
  const keys = new Map<string, string>();
  const keyOf = ({ id }: ChartState) => {
    if (!keys.has(id)) keys.set(id, `s${keys.size}`);
    return keys.get(id);
  };
  const glyph = (id: string) =>
    classesOf(marks, id)
      .map((name) => GLYPHS[name])
      .filter(Boolean)
      .slice(-1);
  const current: string[] = [];

  function label(transition: ChartTransition): string {
    const [event, condition] = labelOf(transition);
    const said = [...glyph(transition.id), text(event), condition && `[${text(condition.slice(1, -1))}]`];
    return said.filter(Boolean).join(' ') + (transition.description ? `<br>${text(transition.description)}` : '');
  }

  const notes = (state: ChartState, parent?: ChartState) => [
    ...(state.description ? [text(state.description)] : []),
    ...listedIn(state, parent).map(({ transition, leads }) => `${label(transition)} ${text(leads)}`),
  ];

  function declare(state: ChartState, parent?: ChartState): string[] {
    const key = keyOf(state);
    const name = [...glyph(state.id), text(state.name)].join(' ');
    if (state.states.length > 0) {
      const title = [name, ...notes(state, parent)].join(' · ');
      return [`state "${title}" as ${key} {`, ...inside(state).map((line) => `  ${line}`), '}'];
    }
    if (classesOf(marks, state.id).includes('current')) current.push(`class ${key} current`);
    return [`state "${name}" as ${key}`, ...notes(state, parent).map((note) => `${key} : ${note}`)];
  }

  function inside(state: ChartState): string[] {
    const children = state.states.map((child) => declare(child, state));
    if (state.type === 'parallel') return children.flatMap((lines, index) => (index > 0 ? ['--', ...lines] : lines));
    const arrows = arrowsIn(state);
    const any = `${keyOf(state)}any`;
    return [
      ...children.flat(),
      ...(arrows.some(({ from }) => !from) ? [`state "any state" as ${any}`] : []),
      ...state.states.filter((child) => child.initial).map((child) => `[*] --> ${keyOf(child)}`),
      ...arrows.map(
        ({ from, to, transitions }) =>
          `${from ? keyOf(from) : any} --> ${keyOf(to)} : ${transitions.map(label).join('<br>')}`,
      ),
      ...state.states.filter((child) => child.type === 'final').map((child) => `${keyOf(child)} --> [*]`),
    ];
  }

  const lines = declare(root);
  if (current.length > 0) lines.push('classDef current stroke-width:4px,font-weight:bold', ...current);
  return `${['stateDiagram-v2', ...lines].join('\n  ')}\n`;
}
