import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { and, createMachine, not, or } from 'xstate';
import { CHARTS, workflowOf } from '../../src/charts/catalogue.ts';
import { graphOf } from '../../src/charts/graph.ts';
import { jsonOf } from '../../src/charts/json.ts';
import { mermaidOf } from '../../src/charts/mermaid.ts';
import { svgOf } from '../../src/charts/svg.ts';
import { collisions, unescaped } from './geometry.ts';

const KINDS = ['read', 'write', 'approved-write', 'declined', 'unknown', 'answer', 'question'];
const stages = [...KINDS, ...KINDS].map((kind, index) => ({
  name: `stage-${'long-'.repeat(index)}${index}`,
  kind,
  tool: 'calendar_create',
  expect: {},
}));

const nested = createMachine({
  id: 'door',
  initial: 'shut',
  on: { KNOCK: {}, JAM: '.shut.locked' },
  states: {
    shut: {
      initial: 'locked',
      on: { REMOVE: 'gone' },
      states: {
        locked: { on: { TURN: { guard: and(['key', not(or(['rusty', 'frozen']))]), target: 'free' } } },
        free: { always: { guard: 'windy', target: '#door.gone' } },
      },
    },
    gone: { type: 'final' },
  },
});

const ODD = 'a "b" <i>c</i> & d; %% e: {f} 会議.direction LR';
const odd = createMachine({
  id: 'odd',
  initial: 'a',
  states: { a: { description: `${ODD}\n\u0007`, on: { [ODD]: 'b' } }, b: {}, [ODD]: { on: { BACK: 'a' } } },
});

const ALL = [...CHARTS, ['twelve stages', workflowOf({ stages })], ['nested', nested], ['odd', odd]];
const transitionsOf = (node) => [
  ...[...node.transitions.values(), node.always ?? []].flat(),
  ...Object.values(node.states).flatMap(transitionsOf),
];
const outline = (machine) =>
  transitionsOf(machine.root).map((each) => [
    each.source.id,
    each.eventType,
    each.target?.map(({ id }) => id),
    !each.guard,
  ]);

test.each(ALL)('%s: the SVG has every transition once, and no label meets anything', async (_, machine) => {
  const svg = await svgOf(graphOf(machine), { classes: new Map(), caption: 'After event 1.' });
  const ids = svg.match(/data-transition="[^"]*"/g);
  expect([ids.length, new Set(ids).size]).toEqual(Array(2).fill(outline(machine).length));
  expect(svg.match(/data-state=/g)).toHaveLength(machine.idMap.size);
  expect(collisions(svg)).toEqual([]);
});

test('the geometric check sees a label on a line, on a box and on another label', async () => {
  const svg = await svgOf(graphOf(nested));
  const found = (place) =>
    collisions(svg.replace(/x="\d+" y="\d+">REMOVE/, `x="${place[1] - 5}" y="${+place[2] + 5}">REMOVE`)).join();
  expect(found(svg.match(/class="line" d="M(\d+) (\d+)/))).toContain('"REMOVE" meets a line');
  expect(found(svg.match(/x="(\d+)" y="(\d+)">gone/))).toMatch(/"REMOVE" meets "gone".*"REMOVE" meets a box/);
});

test.each(ALL)('%s: XState reads the JSON as the same chart', (_, machine) => {
  const text = jsonOf(graphOf(machine));
  const again = createMachine(JSON.parse(text));
  expect(outline(again)).toEqual(outline(machine));
  expect(jsonOf(graphOf(again))).toBe(text);
});

test('Mermaid shows nesting, combined guards, and transitions that have no target or cross levels', () => {
  expect(mermaidOf(graphOf(nested))).toBe(`stateDiagram-v2
  state "door · KNOCK ↻ · JAM → shut.locked" as s0 {
    state "shut" as s1 {
      state "locked" as s2
      state "free" as s3
      s3 : always [windy] → gone
      [*] --> s2
      s2 --> s3 : TURN [key and not #40;rusty or frozen#41;]
    }
    state "gone" as s4
    [*] --> s1
    s1 --> s4 : REMOVE
    s4 --> [*]
  }
`);
});

test("users' text stays text", async () => {
  const svg = await svgOf(graphOf(odd));
  expect(svg).not.toMatch(/<i>|&(?!#\d+;)|[^\P{Cc}\n]/u);
  expect(unescaped(svg)).toContain('a "b" <i>c</i> &');
  expect(mermaidOf(graphOf(odd))).toContain(
    's1 --> s2 : a #34;b#34; #60;i#62;c#60;#47;i#62; #38; d#59; #37;#37; e#58; #123;f#125; 会議.direction#32;LR\n',
  );
});

const docs = new URL('../../docs/', import.meta.url);
const shown = readdirSync(docs)
  .filter((name) => name.endsWith('.md'))
  .flatMap((page) => [...readFileSync(new URL(page, docs), 'utf8').matchAll(/\(charts\/(.+?)\.svg\)/g)])
  .map(([, name]) => name);

test("the manual shows the guard's charts and the episode's", () => {
  expect(shown).toEqual(expect.arrayContaining(['approval', 'freshness', 'write', 'episode']));
});

test.each(shown)('docs/charts/%s.svg is up to date', async (name) => {
  const svg = await svgOf({ ...graphOf(CHARTS.get(name)), name });
  await expect(svg, 'Redraw it with "npm run charts"').toMatchFileSnapshot(`../../docs/charts/${name}.svg`);
});
