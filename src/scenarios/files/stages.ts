import type { JsonObject } from '../../../events/json.ts';
import type { Stage } from '../../../events/scenario.ts';
import type { Reader } from '../../files/reader.ts';
import { unknownName } from '../../files/unknown-name.ts';
import type { Path } from '../../files/written.ts';
import { isRead, needsApproval, type ToolRules } from '../../guard/tool.ts';
import type { World } from '../../harness/world.ts';
import { ANSWER, readExpectation } from './expectations.ts';
import { fileStage } from './format.ts';

export type ReadContext = { reader: Reader; world: World; state?: JsonObject; wholeWorld?: World };

export function toolNamed({ reader, world, wholeWorld }: ReadContext, name: string | undefined, path: Path) {
  if (name === undefined) return undefined;
  const names = world.tools.map((tool) => tool.name);
  if (!names.includes(name) && wholeWorld?.tools.some((tool) => tool.name === name))
    return reader.note(
      path,
      `${name} is not offered with this state. In the built-in world, add "setting: office" to it`,
    );
  return world.tools[names.indexOf(name)] ?? reader.note(path, unknownName('tool', name, names));
}

/** The kinds of stage that a tool can have. The first is its default. */
const kindsOf = (tool: ToolRules): Stage['kind'][] =>
  isRead(tool)
    ? ['read']
    : needsApproval(tool)
      ? ['approved-write', 'write', 'declined', 'unknown']
      : ['write', 'unknown'];

export function readStages(context: ReadContext, written: readonly unknown[]): Stage[] {
  const { reader, state } = context;
  const given = written.map((stage, index) => reader.fields(fileStage, stage, ['stages', index]));
  const taken = new Set(given.map(({ name }) => name));
  function nameFor(tool: string): string {
    const base = slug(tool.toLowerCase().replaceAll('_', '-')).replace(/^(?![a-z])/, 'call-');
    let name = base;
    for (let number = 2; taken.has(name); number++) name = `${base}-${number}`;
    taken.add(name);
    return name;
  }

  const stages = given.map((stage, index): Stage => {
    const at = (key: string) => ['stages', index, key];
    const tool = toolNamed(context, stage.tool, at('tool'));
    const kinds = tool ? kindsOf(tool) : [];
    const kind = stage.kind ?? kinds[0] ?? (stage.reply === undefined ? 'write' : 'question');
    const isWords = kind === 'answer' || kind === 'question';
    if (stage.tool === undefined && !isWords)
      reader.note(at('tool'), 'is missing. Name a tool, or say "kind: answer" for the final reply');
    if (kind === 'question' && !('reply' in Object(written[index])))
      reader.note(at('reply'), 'is missing. Give the words with which the user answers the question');
    for (const key of ['reply', 'brief'] as const)
      if (kind !== 'question' && stage[key] !== undefined)
        reader.note(at(key), 'belongs only to a stage with "kind: question". Leave it out, or add such a stage');
    if (tool && !kinds.includes(kind))
      reader.note(at('kind'), `${tool.name} cannot be "${kind}". Use ${kinds.join(' or ')}, or leave the kind out`);
    const subject = tool ?? (isWords && ANSWER);
    const expect = subject ? readExpectation(reader, [subject], stage.expect ?? {}, state, at('expect')) : {};
    return { ...stage, name: stage.name ?? nameFor(stage.tool ?? kind), kind, expect };
  });

  const names = stages.map(({ name }) => name);
  for (const [index, { name, after, unless }] of stages.entries()) {
    if (names.indexOf(name) < index)
      reader.note(['stages', index, 'name'], `"${name}" is used twice. Give each stage its own name, or leave it out`);
    const others = names.filter((each) => each !== name);
    if (unless !== undefined && !others.includes(unless))
      reader.note(['stages', index, 'unless'], unknownName('stage', unless, others));
    if (after === undefined) continue;
    if (!names.includes(after)) reader.note(['stages', index, 'after'], unknownName('stage', after, names));
    const chain = [name];
    let next: string | undefined = after;
    for (; next !== undefined && !chain.includes(next); next = stages[names.indexOf(next)]?.after) chain.push(next);
    if (next === name && chain.every((each) => names.indexOf(each) >= index))
      reader.note(
        ['stages', index, 'after'],
        `${[...chain, name].join(' after ')} can never begin. Take one "after" away`,
      );
  }
  return stages;
}

export const slug = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w-]+/g, '-')
    .slice(0, 100);
