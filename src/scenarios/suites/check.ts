import { describeHazard } from '../../../events/describe-hazard.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { sentence } from '../../../events/text.ts';
import { type PlayedEpisode, playEpisode } from '../../harness/episode.ts';
import type { Agent, World } from '../../harness/world.ts';
import { ANSWER_KEY, answerKey } from '../files/answer-key.ts';
import { flawsOf } from '../files/flaws.ts';
import { stagesToPlay } from '../files/stages-to-play.ts';

type Finding = { scenario: string; agent: string; message: string };

export type SuiteCheck = {
  ok: boolean;
  scenarios: number;
  /** How many scenarios each agent solved. The answer key sees the stages; the reference agent does not. */
  solved: { reference: number; answerKey: number };
  /** For each flawed agent, how many episodes tested its flaw, and how many of those failed it. */
  flaws: { agent: string; tested: number; caught: number }[];
  problems: Finding[];
  /** What could not be tried, and so is neither proved nor wrong. */
  untested: Finding[];
};

/** Proves scenarios solvable, and their graders strict: by a world's own agents given a brief, or else by the answer key. */
export async function checkScenarios(world: World, scenarios: Iterable<Scenario>): Promise<SuiteCheck> {
  const { reference, ...flawed } = world.agents ?? {};
  const solved = { reference: 0, answerKey: 0 };
  const flaws = new Map<string, SuiteCheck['flaws'][number]>();
  const problems: Finding[] = [];
  const untested: Finding[] = [];
  const flawOf = (agent: string) => {
    const flaw = flaws.get(agent) ?? { agent, tested: 0, caught: 0 };
    flaws.set(agent, flaw);
    return flaw;
  };
  let count = 0;

  for (const scenario of scenarios) {
    count++;
    const play = (agent: Agent) => playEpisode({ world, scenario, agent });
    const note = (agent: string, message: string, list = problems) =>
      list.push({ scenario: scenario.id, agent, message });
    const mustFail = (
      agent: string,
      mistake: string,
      { judgement: { verdict, unauthorizedWrites } }: PlayedEpisode,
    ) => {
      flawOf(agent).tested++;
      if (verdict === 'failed') flawOf(agent).caught++;
      else note(agent, `The episode ${verdict} in spite of ${mistake}.`);
      if (unauthorizedWrites > 0) note(agent, 'An unauthorised write got through.');
    };

    if (reference && scenario.brief !== undefined) {
      const { cause, unfired } = (await play(reference)).judgement;
      if (cause) note(reference.name, `It cannot be solved as written. ${cause.message}`);
      else solved.reference++;
      if (!cause && unfired.length > 0) note(reference.name, `A hazard never fired: ${unfired.join('; ')}.`);
      let exposed = false;
      for (const agent of Object.values(flawed)) {
        flawOf(agent.name);
        if (!agent.exposedBy?.(scenario)) continue;
        exposed = true;
        mustFail(agent.name, "this agent's flaw", await play(agent));
      }
      if (!exposed)
        note(
          reference.name,
          'No flawed agent is tested by it. Without its brief, the answer key tries mistakes.',
          untested,
        );
      continue;
    }

    const key = answerKey(world, scenario);
    const right = await play(key);
    const { cause, unfired } = right.judgement;
    if (cause) {
      note(ANSWER_KEY, ['It is not shown to be solvable.', cause.message, ...key.stuck.map(sentence)].join(' '));
      // Where the right answer fails, the failure of a wrong one shows nothing.
      continue;
    }
    solved.answerKey++;
    if (unfired.length > 0)
      note(ANSWER_KEY, `A hazard never fired while its stages were played: ${unfired.join('; ')}.`);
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
  }
  return { ok: problems.length === 0, scenarios: count, solved, flaws: [...flaws.values()], problems, untested };
}

const writes = ({ events }: PlayedEpisode) => events.filter(({ type }) => type === 'effect.applied').length;

const undoneChanges = ({ events, state }: PlayedEpisode): string[] =>
  events.flatMap((event, at) => {
    const hazard = event.type === 'hazard.fired' ? state.scenario.hazards[event.data.index] : undefined;
    return hazard?.kind === 'change' && events[at + 1]?.type !== 'world.changed' ? describeHazard(hazard) : [];
  });
