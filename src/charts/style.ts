import { STYLES } from './text.ts';

type Palette = Record<'paper' | 'box' | 'ink' | 'soft' | 'line' | 'mark' | 'tint' | 'stop', string>;

const LIGHT: Palette = {
  paper: '#ffffff',
  box: '#f3f5f8',
  ink: '#1b2028',
  soft: '#525c69',
  line: '#6b7583',
  mark: '#0a58ca',
  tint: '#dbe9ff',
  stop: '#b91c1c',
};
const DARK: Palette = {
  paper: '#14181f',
  box: '#212833',
  ink: '#e9edf2',
  soft: '#aab4c1',
  line: '#8792a1',
  mark: '#79b5ff',
  tint: '#173459',
  stop: '#ff9189',
};

const colours = ({ paper, box, ink, soft, line, mark, tint, stop }: Palette) => [
  `text{fill:${ink}}`,
  `.note{fill:${soft}}`,
  `.box{fill:${box};stroke:${line}}`,
  `.holder>.box,.chart .any>.box{fill:${paper}}`,
  `.line,.chart .ring{stroke:${line}}`,
  `.head,.chart .start{fill:${line}}`,
  `.trail,.chart .visited>.box{stroke:${mark}}`,
  `.current>.box{fill:${tint};stroke:${mark}}`,
  `.mark,.chart .taken>text{fill:${mark}}`,
  `.refused>.box,.chart .refused>.trail{stroke:${stop}}`,
  `.refused>.mark,.chart .transition.refused>text{fill:${stop}}`,
];

const SHAPES = [
  'text{font-family:Arial,Helvetica,"Liberation Sans",sans-serif}',
  ...Object.entries(STYLES).map(
    ([name, { size, bold }]) => `.${name}{font-size:${size}px;font-weight:${bold ? 700 : 400}}`,
  ),
  '.note{font-style:italic}',
  '.line,.chart .ring,.chart .trail{fill:none}',
  '.region>.box,.chart .any>.box{stroke-dasharray:5 3}',
  '.trail{stroke-width:2.2;stroke-linejoin:round}',
  '.mark{font-size:11px}',
  '.if-current{font-size:16px}',
  '.mark,.chart .trail{display:none}',
  '.current>.box{stroke-width:3}',
  '.last>.trail{stroke-width:3.6}',
  '.refused>.trail{stroke-dasharray:5 4}',
  '.taken>.trail,.chart .refused>.trail,.chart .refused>.if-refused{display:inline}',
  '.taken:not(.refused)>.if-taken,.chart .current:not(.refused)>.if-current{display:inline}',
  '.visited:not(.current)>.if-visited{display:inline}',
];

const scoped = (rules: string[]) => rules.map((rule) => `.chart ${rule}`).join('\n');

/** A chart paints its own background, so it stays readable on a page whose theme is not the system's. */
export const CSS = `${scoped([...SHAPES, ...colours(LIGHT)])}
@media (prefers-color-scheme:dark){
${scoped(colours(DARK))}
}`;
