import { describeHazard } from '../../../events/describe-hazard.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { sentence } from '../../../events/text.ts';
import { type PlayedEpisode, playEpisode } from '../../harness/episode.ts';
import type { Agent, World } from '../../harness/world.ts';
import { ANSWER_KEY, answerKey } from '../files/answer-key.ts';
import { flawsOf } from '../files/flaws.ts';
import { stagesToPlay } from '../files/stages-to-play.ts';

type Finding = { scenario: string; agent: string; message: string };

export type ScenarioCheck = {
  /** The answer key sees the stages; the reference agent does not. */
  solvedBy?: 'reference' | 'answerKey';
  /** For a flawed agent, how many episodes tested its flaw, and how many of those failed it. */
  flaws: { agent: string; tested: number; caught: number }[];
  problems: Finding[];
  /** What could not be tried, and so is neither proved nor wrong. */
  untested: Finding[];
};

/** Proves a scenario solvable, and its graders strict: by a world's own agents given a brief, or else by the answer key. */
export async function checkScenario(world: World, scenario: Scenario): Promise<ScenarioCheck> {
  const { reference, ...flawed } = world.agents ?? {};
  const check: ScenarioCheck = { flaws: [], problems: [], untested: [] };
  const { flaws, problems, untested } = check;
  const play = (agent: Agent) => playEpisode({ world, scenario, agent });
  const note = (agent: string, message: string, list = problems) =>
    list.push({ scenario: scenario.id, agent, message });

  function mustFail(agent: string, mistake: string, { judgement }: PlayedEpisode): void {
    const { verdict, unauthorizedWrites } = judgement;
    flaws.push({ agent, tested: 1, caught: Number(verdict === 'failed') });
    if (verdict !== 'failed') note(agent, `The episode ${verdict} in spite of ${mistake}.`);
    if (unauthorizedWrites > 0) note(agent, 'An unauthorised write got through.');
  }

  if (reference && scenario.brief !== undefined) {
    const { cause, unfired } = (await play(reference)).judgement;
    if (cause) note(reference.name, `It cannot be solved as written. ${cause.message}`);
    else check.solvedBy = 'reference';
    if (!cause && unfired.length > 0) note(reference.name, `A hazard never fired: ${unfired.join('; ')}.`);
    for (const agent of Object.values(flawed)) {
      if (agent.exposedBy?.(scenario)) mustFail(agent.name, "this agent's flaw", await play(agent));
      else flaws.push({ agent: agent.name, tested: 0, caught: 0 });
    }
    if (flaws.every(({ tested }) => tested === 0))
      note(
        reference.name,
        'No flawed agent is tested by it. Without its brief, the answer key tries mistakes.',
        untested,
      );
    return check;
  }

  const key = answerKey(world, scenario);
  const right = await play(key);
  const { cause, unfired } = right.judgement;
  if (cause) {
    note(ANSWER_KEY, ['It is not shown to be solvable.', cause.message, ...key.stuck.map(sentence)].join(' '));
    // Where the right answer fails, the failure of a wrong one shows nothing.
    return check;
  }
  check.solvedBy = 'answerKey';
  if (unfired.length > 0) note(ANSWER_KEY, `A hazard never fired while its stages were played: ${unfired.join('; ')}.`);
  for (const change of undoneChanges(right)) note(ANSWER_KEY, `The world refused ${change}. Check its args.`);
  const played = stagesToPlay(scenario);
  for (const { name } of scenario.stages.filter((stage) => !played.includes(stage)))
    note(ANSWER_KEY, `The optional stage ${name} was not played.`, untested);

  for (const { agent, mistake, ways, ifPassed } of flawsOf(world, scenario)) {
    let made: PlayedEpisode | undefined;
    for (const steps of ways) {
      const wrong = answerKey(world, scenario, steps);
      const episode = await play(wrong);
      // A mistake that the tools or the guard refused never reached the grader.
      const landed = agent === 'second-write' ? writes(episode) > writes(right) : wrong.stuck.length === 0;
      if (!landed) continue;
      made = episode;
      break;
    }
    if (ifPassed && made?.judgement.verdict === 'passed')
      note(agent, `It passed with ${mistake}. ${ifPassed}.`, untested);
    else if (made) mustFail(agent, mistake, made);
    else note(agent, `The grader was not tried on ${mistake}: none was found that the tools accept.`, untested);
  }
  return check;
}

const writes = ({ events }: PlayedEpisode) => events.filter(({ type }) => type === 'effect.applied').length;

const undoneChanges = ({ events, state }: PlayedEpisode): string[] =>
  events.flatMap((event, at) => {
    const hazard = event.type === 'hazard.fired' ? state.scenario.hazards[event.data.index] : undefined;
    return hazard?.kind === 'change' && events[at + 1]?.type !== 'world.changed' ? describeHazard(hazard) : [];
  });
