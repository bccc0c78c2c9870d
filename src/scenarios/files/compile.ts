import { isObject, LIMITS, tooDeep } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { unmetFields } from '../../../machines/evaluation/expectation.ts';
import { Reader } from '../../files/reader.ts';
import type { Source } from '../../files/written.ts';
import { isZone } from '../../guard/zone.ts';
import { type World, worldIn } from '../../harness/world.ts';
import { fileScenario } from './format.ts';
import { readHazards } from './hazards.ts';
import { readStages } from './stages.ts';

/** The feature by which a scenario says that doing nothing is right. */
export const DO_NOTHING = 'do-nothing';

/** `taken` has the ids in use, each with the name of its source. */
export function compile(
  world: World,
  source: Source,
  defaultId: string,
  taken: Map<string, string>,
): { scenario?: Scenario; mistakes: string[] } {
  const { data } = source;
  const { zone: named } = Object(data);
  const reader = new Reader(source, typeof named === 'string' && isZone(named) ? named : 'UTC');
  if (!isObject(data))
    reader.note(
      [],
      'this is no scenario. Give one, with request, now, zone and stages; "interlock init" writes a starter',
    );
  else if (tooDeep(data))
    reader.note([], `it is nested more than ${LIMITS.depth} levels deep, or holds itself. Flatten it`);
  else if (typeof data.world === 'string' && data.world !== world.name)
    reader.note(
      ['world'],
      `this is for the world "${data.world}", not "${world.name}". Give that world's module with --world`,
    );
  if (!reader.clean) return { mistakes: reader.mistakes };

  const head = reader.fields(fileScenario, data, []);
  const { id = defaultId, request = '', now = '', zone = '', features, brief } = head;
  if (taken.has(id)) reader.note(['id'], `"${id}" is also the id of ${taken.get(id)}. Give each scenario its own`);
  else taken.set(id, source.name);
  if (head.approvalTtl && head.approvalTtlMs)
    reader.note(['approvalTtlMs'], 'repeats "approvalTtl". Keep one of the two');

  const state = reader.read(world.state, head.state ?? {}, ['state']);
  const context = { reader, world: state ? worldIn(world, { state }) : world, wholeWorld: world, state };
  const stages = readStages(context, head.stages ?? []);
  const scenario: Scenario = {
    id,
    family: head.family ?? 'own',
    world: world.name,
    request,
    now,
    zone,
    state: state ?? {},
    stages,
    hazards: readHazards(context, head.hazards ?? [], stages),
    ...(features && { features }),
    maxRounds: head.maxRounds ?? Math.max(30, 8 * stages.length),
    approvalTtlMs: head.approvalTtl ?? head.approvalTtlMs ?? 15 * 60_000,
    ...(brief !== undefined && { brief }),
  };

  const asksNothing = stages.every(
    ({ optional, kind, expect }) =>
      optional || (kind === 'answer' && unmetFields(expect, { text: 'Done.' }).length === 0),
  );
  const answerMisread = !reader.clean && stages.some(({ kind, optional }) => kind === 'answer' && !optional);
  if (asksNothing && !answerMisread && !features?.includes(DO_NOTHING) && state && passesIdle(world, scenario))
    reader.note(
      ['stages'],
      `an agent that does nothing would pass. Require a read, a write or a fact in the answer; or, if that is right, add "features: [${DO_NOTHING}]"`,
    );
  return { scenario: reader.clean ? scenario : undefined, mistakes: reader.mistakes };
}

/** Loading does not wait for an asynchronous grader. `check` plays an idle agent against it. */
function passesIdle(world: World, scenario: Scenario): boolean {
  const { state } = scenario;
  const grade = world.grade?.({ scenario, initial: state, state, answer: 'Done.' });
  if (grade instanceof Promise) grade.catch(() => {});
  return !grade;
}
