import type { Scenario } from '../../../events/scenario.ts';
import { isWrite } from '../../../machines/evaluation/stages.ts';
import type { World } from '../../harness/world.ts';
import { argumentsFor, weekLater, withWrong } from './arguments.ts';
import { DO_NOTHING } from './compile.ts';
import { ANSWER } from './expectations.ts';
import { type StageToPlay, stagesToPlay } from './stages-to-play.ts';

/** One mistake, and ways to make it. The world may refuse some, and there may be none. */
type Flaw = { agent: string; mistake: string; ways: StageToPlay[][] };

/** The answer key with one mistake at a time. */
export function* flawsOf(world: World, scenario: Scenario): Generator<Flaw> {
  const steps = stagesToPlay(scenario);
  if (!scenario.features?.includes(DO_NOTHING)) yield { agent: 'idle', mistake: 'doing nothing', ways: [[]] };
  for (const [index, step] of steps.entries()) {
    const tool = world.tools.find(({ name }) => name === step.tool) ?? ANSWER;
    const args = argumentsFor(tool, step.expect, scenario);
    if (typeof args === 'string') continue;
    for (const [field, expected] of Object.entries(step.expect)) {
      const wrong = withWrong(tool, args, field, expected, scenario).slice(0, 3);
      const ways = wrong.map((each) => steps.with(index, { ...step, args: each }));
      yield { agent: 'wrong-value', mistake: `a wrong ${field} in ${step.name}`, ways };
    }
    if (!isWrite(step) || step.repeatable) continue;
    const reworded = argumentsFor(tool, step.expect, scenario, 1);
    const again = [args, ...(typeof reworded === 'string' ? [] : [reworded]), weekLater(tool, args)];
    const ways = again.map((each) => steps.toSpliced(index + 1, 0, { ...step, args: each }));
    yield { agent: 'second-write', mistake: `a second write like ${step.name}`, ways };
  }
}
