import { digest } from '../../../events/chain.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { compose, type ScenarioPart } from '../parts/compose.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { spokenDate } from '../parts/wall-time.ts';
import { assistantState } from '../state.ts';

/**
 * The scenario in which the user asks for each day's parts. It offers all of the office's tools, so that the tools do
 * not give the task away. Everyone who has written to the user is among the contacts.
 */
export function inOffice(family: string, [first = [], ...later]: ScenarioPart[][], picker: Picker): Scenario {
  const laterDays = later.map((parts, index) => {
    const date = addDays(picker.today, index + 1);
    const greeting = picker.voice(date).say`{Hello again, it's|Back again. Today is|New day:} ${spokenDate(date)}.`;
    return { greeting, parts };
  });
  const head = { id: family, family, now: picker.now, zone: picker.zone };
  const scenario = compose(head, [...first, () => ({ setting: 'office' })], laterDays);
  const { mail, contacts = [] } = assistantState.parse(scenario.state);
  for (const { name, from } of mail)
    if (name && !contacts.some(({ address }) => address === from)) contacts.push({ name, address: from });
  return {
    ...scenario,
    request: withSmallTalk(scenario.request, picker.voice()),
    state: { ...scenario.state, contacts },
  };
}

/** Adds words around a request that ask for nothing. */
function withSmallTalk(request: string, { say, byStyle }: Voice): string {
  return byStyle({
    plain: request,
    chatty: say`{Hi there!|Hello!|Hey, me again.|Hope all is well.} {What a week, I've had six meetings moved on me already.|I'm writing from a train that is 40 minutes late.|Just back from two days of workshops, and my inbox is a sight.|The coffee machine is broken, so bear with me.|My last 3 o'clock ran over by an hour, can you believe it.|Half the team is out with a cold.} ${request}{\nYou're a lifesaver.|\nThanks a million!|\nI owe you one.|}`,
    hurried: say`{typing on my phone. |running to a call. |sorry, in a rush. |}${request}`,
  });
}

/** The families of a batch get the same seeds, and should not get the same names and dates. */
export const seedIn = (family: string, seed: number): number => seed ^ Number.parseInt(digest(family).slice(0, 7), 16);
