import { z } from 'zod';
import { isObject, type JsonObject } from '../../../events/json.ts';
import { likely } from '../../../events/likely.ts';
import { type Hazard, type Stage, scenario, type Trigger } from '../../../events/scenario.ts';
import { isWrite } from '../../../machines/evaluation/stages.ts';
import { shapeOf } from '../../files/shape.ts';
import { unknownName } from '../../files/unknown-name.ts';
import type { Path } from '../../files/written.ts';
import { parseArguments } from '../../guard/arguments.ts';
import { isRead, needsApproval } from '../../guard/tool.ts';
import { readExpectation } from './expectations.ts';
import { fileHazards } from './format.ts';
import { type ReadContext, toolNamed } from './stages.ts';

type Written = { tool?: string; on?: Trigger; where?: JsonObject; change?: string; args?: JsonObject };

/** The key that tells a hazard's kind. A decision may have a delay too, so the order matters. */
const KIND_BY_KEY = {
  fault: 'fault',
  decision: 'decision',
  change: 'change',
  text: 'message',
  delay: 'delay',
  delayMs: 'delay',
} as const;
const kinds = z.keyof(z.object(fileHazards));

export function readHazards(context: ReadContext, written: readonly unknown[], stages: readonly Stage[]): Hazard[] {
  const { reader } = context;
  const hazards = written.map((hazard, index) => readHazard(context, hazard, stages, ['hazards', index]));
  for (const [index, hazard] of hazards.entries()) {
    if (hazard?.kind !== 'decision') continue;
    const first = hazards.findIndex(
      (each) => each?.kind === 'decision' && each.always && !each.where && (each.tool ?? hazard.tool) === hazard.tool,
    );
    if (first >= 0 && first < index)
      reader.note(['hazards', index], `can never fire: hazards[${first}] always decides first. Put this one before it`);
  }

  const read = hazards.filter((hazard) => hazard !== undefined);
  if (read.length < hazards.length) return read;
  for (const [index, { kind, tool }] of stages.entries()) {
    const declines = (each: Hazard) =>
      each.kind === 'revocation' ||
      (each.kind === 'decision' && each.decision === 'reject' && (each.tool ?? tool) === tool);
    const loses = (each: Hazard) => each.kind === 'fault' && each.tool === tool && /timeout|late/.test(each.fault);
    if (kind === 'declined' && !read.some(declines))
      reader.note(['stages', index, 'kind'], `nothing declines ${tool}. Add a hazard with "decision: reject"`);
    if (kind === 'unknown' && !read.some(loses))
      reader.note(['stages', index, 'kind'], `nothing loses ${tool}. Add a hazard with "fault: timeout-before"`);
  }
  return read;
}

function kindOf({ reader }: ReadContext, written: unknown, path: Path) {
  if (isObject(written) && written.kind !== undefined) return reader.read(kinds, written.kind, [...path, 'kind']);
  const keys = Object.keys(isObject(written) ? written : {}).map((key) => likely(key, Object.keys(KIND_BY_KEY)));
  const [, kind] = Object.entries(KIND_BY_KEY).find(([key]) => keys.includes(key)) ?? [];
  return (
    kind ??
    reader.note(path, 'does not say what happens. Give fault, decision, change, delay, text, or "kind: revocation"')
  );
}

function readHazard(context: ReadContext, written: unknown, stages: readonly Stage[], path: Path): Hazard | undefined {
  const { reader, world, state } = context;
  const kind = kindOf(context, written, path);
  if (!kind) return undefined;
  const at = (key: string) => [...path, key];
  const { delay, ...hazard }: Written & { delay?: number; delayMs?: number } = reader.fields(
    fileHazards[kind],
    written,
    path,
  );

  if (delay !== undefined && hazard.delayMs !== undefined)
    reader.note(at('delayMs'), 'repeats "delay". Keep one of the two');
  if (delay !== undefined) hazard.delayMs = delay;
  if (kind === 'delay' && hazard.delayMs === undefined) reader.note(at('delay'), 'is missing. Give one such as 20m');
  if (hazard.on) checkTrigger(context, hazard.on, stages, at('on'));

  const tool = toolNamed(context, hazard.tool, at('tool'));
  if (kind === 'decision') {
    const asked = (tool ? [tool] : world.tools).filter(needsApproval);
    if (asked.length === 0)
      reader.note(at('tool'), `can never fire: ${tool?.name ?? 'this world'} needs no approval. Name a tool that does`);
    else if (hazard.where) hazard.where = readExpectation(reader, asked, hazard.where, state, at('where'));
  }
  if (hazard.change !== undefined) hazard.args = readChange(context, hazard.change, hazard.args ?? {}, path);
  // Whatever keeps it from parsing has been noted.
  return scenario.shape.hazards.element.safeParse({ ...hazard, kind }).data;
}

function readChange({ reader, world: { others = [] } }: ReadContext, name: string, written: JsonObject, path: Path) {
  const names = others.map((each) => each.name);
  const other = others[names.indexOf(name)];
  if (!other) return reader.note([...path, 'change'], unknownName('change', name, names));
  const args = reader.tidy(shapeOf(other.input), written, [...path, 'args']);
  if (reader.parse(other.input, args, [...path, 'args']) === undefined) return undefined;
  const parsed = parseArguments(other, args);
  // Tidying JSON gives JSON.
  return 'problem' in parsed ? reader.note([...path, 'args'], parsed.problem) : (args as JsonObject);
}

function checkTrigger(context: ReadContext, on: Trigger, stages: readonly Stage[], path: Path): void {
  const { after, nth = 1 } = on;
  const never = (why: string) => context.reader.note(path, `can never fire: ${why}`);
  const tool = toolNamed(context, on.tool, [...path, 'tool']);
  if (on.tool !== undefined && !tool) return;
  const tools = tool ? [tool] : context.world.tools;
  const able = tools.filter((each) =>
    after === 'read' ? isRead(each) : after === 'request' || after === 'grant' ? needsApproval(each) : !isRead(each),
  );
  const writes = stages.filter(
    (stage) => (isWrite(stage) || stage.kind === 'unknown') && (on.tool ?? stage.tool) === stage.tool,
  );
  if (after === 'answer') {
    if (tool) never('an answer has no tool. Leave the tool out');
  } else if (able.length === 0) never(`${tool?.name ?? 'this world'} has no "${after}". Name another moment or tool`);
  else if (after === 'write' && writes.length < nth && !writes.some(({ repeatable }) => repeatable))
    never(`it waits for write ${nth}, and the stages allow ${writes.length}. Add a stage, or name an earlier moment`);
}
