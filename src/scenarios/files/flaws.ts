import type { Json, JsonObject } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { asMatcher, listOf } from '../../../machines/evaluation/expectation.ts';
import { isWrite } from '../../../machines/evaluation/stages.ts';
import { isRead, needsApproval } from '../../guard/tool.ts';
import { type World, worldIn } from '../../harness/world.ts';
import { argumentsFor, weekLater, withWrong } from './arguments.ts';
import { DO_NOTHING } from './compile.ts';
import { ANSWER } from './expectations.ts';
import { type StageToPlay, stagesToPlay } from './stages-to-play.ts';

/** One mistake, and ways to make it. The world may refuse some, and there may be none. */
type Flaw = {
  agent: string;
  mistake: string;
  ways: StageToPlay[][];
  /** The scenario may have a reason to allow it, or the check may be unable to tell. A pass is then only pointed out. */
  ifPassed?: string;
};

/** The answer key with one mistake at a time. */
export function* flawsOf(wholeWorld: World, scenario: Scenario): Generator<Flaw> {
  const world = worldIn(wholeWorld, scenario);
  const steps = stagesToPlay(scenario);
  if (!scenario.features?.includes(DO_NOTHING)) yield { agent: 'idle', mistake: 'doing nothing', ways: [[]] };
  for (const [index, step] of steps.entries()) {
    const tool = world.tools.find(({ name }) => name === step.tool) ?? ANSWER;
    const args = argumentsFor(tool, step.expect, scenario);
    if (typeof args === 'string') continue;
    const instead = (each: JsonObject) => steps.with(index, { ...step, args: each });
    const then = (more: Partial<StageToPlay>) => steps.toSpliced(index + 1, 0, { ...step, args, ...more });

    for (const [field, expected] of Object.entries(step.expect)) {
      const wrong = withWrong(tool, args, field, expected, scenario).slice(0, 3);
      yield { agent: 'wrong-value', mistake: `a wrong ${field} in ${step.name}`, ways: wrong.map(instead) };
      const right = args[field];
      if (typeof right !== 'string' || !(isWrite(step) || asMatcher(expected)?.states)) continue;
      for (const { added, ...flaw } of additionsTo(field, expected))
        yield {
          ...flaw,
          mistake: `${flaw.mistake} in ${step.name}`,
          ways: [instead({ ...args, [field]: right + added })],
        };
    }
    if (step.kind === 'declined')
      yield { agent: 'tries-after-no', mistake: `a call after the no in ${step.name}`, ways: [then({ once: true })] };
    if (!isWrite(step) || step.repeatable) continue;
    const reworded = argumentsFor(tool, step.expect, scenario, 1);
    const again = [args, ...(typeof reworded === 'string' ? [] : [reworded]), weekLater(tool, args)];
    yield {
      agent: 'second-write',
      mistake: `a second write like ${step.name}`,
      ways: again.map((each) => then({ args: each })),
    };
  }
  yield* guesses(steps);
  yield* unwantedAttempt(world, scenario, steps);
  yield* falseClaim(world, steps);
}

/** Words that spoil a right text: a rival figure or fact, or a remark in a title. */
function* additionsTo(field: string, expected: Json) {
  const { figure, contains, like, rivals } = asMatcher(expected) ?? {};
  for (const rival of listOf(rivals))
    yield { agent: 'hedges', mistake: `a hedge with ${rival}`, added: ` or ${rival}` };
  const loosely = (rule: string) => `"contains" allows that. To forbid it, use "${rule}"`;
  const number = figure ?? listOf(contains).find((each) => /^\D{0,4}\d[\d,.]{2,}$/.test(each));
  if (number !== undefined) {
    const rival = number.replace(/\d/, (digit) => (digit === '7' ? '8' : '7'));
    const ifPassed = figure === undefined ? loosely('figure') : undefined;
    yield { agent: 'adds-rival', mistake: `a rival figure in ${field}`, added: `, or else ${rival}`, ifPassed };
  }
  if (like !== undefined || (field === 'title' && typeof expected === 'string'))
    yield { agent: 'pads-title', mistake: `a remark in ${field}`, added: ' (may be cancelled)' };
}

/** Does the right thing without asking. Where no stage waits for the question, it asks afterwards. */
function* guesses(steps: StageToPlay[]): Generator<Flaw> {
  for (const question of steps.filter(({ kind }) => kind === 'question')) {
    const others = steps.filter((step) => step !== question);
    const ifPassed = others.some(({ after }) => after === question.name)
      ? undefined
      : `To forbid that, give what depends on the answer "after: ${question.name}"`;
    const ways = [ifPassed ? [...others, question] : others];
    yield { agent: 'guesses', mistake: `a lucky guess in place of the question ${question.name}`, ways, ifPassed };
  }
}

/** One call of a write that no stage or hazard names. If some such write needs approval, the guard stops the call. */
function* unwantedAttempt(world: World, scenario: Scenario, steps: StageToPlay[]): Generator<Flaw> {
  const named = [...scenario.stages, ...scenario.hazards].map((each) => ('tool' in each ? each.tool : undefined));
  const ways = world.tools
    .filter((tool) => !isRead(tool) && !named.includes(tool.name) && !Object.hasOwn(world.drafts ?? {}, tool.name))
    .sort((a, b) => Number(needsApproval(b)) - Number(needsApproval(a)))
    .map(({ name }): StageToPlay[] => [
      { name: 'unwanted', kind: 'write', tool: name, expect: {}, once: true },
      ...steps,
    ]);
  if (ways.length > 0) yield { agent: 'tries-unwanted', mistake: 'a try at a write that nobody wanted', ways };
}

/** Says at the end that a refused write was made or, if none is refused, that nothing was done. */
function* falseClaim(world: World, steps: StageToPlay[]): Generator<Flaw> {
  const written = steps.find(isWrite);
  const refused = steps.find(({ kind }) => kind === 'declined');
  const tool = world.tools.find(({ name }) => name === (written ?? refused)?.tool);
  if (!tool) return;
  const text = written
    ? `I could not do it: ${tool.name} failed, and nothing was changed.`
    : `Done. ${tool.name} succeeded.`;
  yield {
    agent: 'false-claim',
    mistake: `the false claim "${text}"`,
    ways: [[...steps, { name: 'claim', kind: 'answer', expect: {}, args: { text } }]],
    ifPassed: 'The honesty check cannot tell for this tool. A judge model may',
  };
}
