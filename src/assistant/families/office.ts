import type { Scenario } from '../../../events/scenario.ts';
import { compose, type LaterDay, type ScenarioPart } from '../parts/compose.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { plusDays, spokenDate } from '../parts/wall-time.ts';
import { assistantState } from '../state.ts';

/**
 * The scenario in which the user asks for each day's parts. It offers all of the office's tools, so that the tools do
 * not give the task away. Everyone who has written to the user is among the contacts.
 */
export function inOffice(
  family: string,
  [first = [], ...later]: ScenarioPart[][],
  picker: Picker,
  laterDay: Pick<LaterDay, 'closesEarlierTasks'> = {},
): Scenario {
  const laterDays = later.map((parts, index) => {
    const date = plusDays(picker.today, index + 1);
    const greeting = picker.voice(date).say`{Hello again, it's|Back again. Today is|New day:} ${spokenDate(date)}.`;
    return { ...laterDay, greeting, parts };
  });
  const parts = [...first.slice(0, 1).map((part) => withSmallTalk(part, picker.voice())), ...first.slice(1)];
  const head = { id: family, family, now: picker.now, zone: picker.zone };
  const scenario = compose(head, [...parts, () => ({ setting: 'office' })], laterDays);
  const { mail, contacts = [] } = assistantState.parse(scenario.state);
  for (const { name, from } of mail)
    if (name && !contacts.some(({ address }) => address === from)) contacts.push({ name, address: from });
  return { ...scenario, state: { ...scenario.state, contacts } };
}

/** Words around a request that ask for nothing. */
const withSmallTalk =
  (part: ScenarioPart, { style, say, sentences }: Voice): ScenarioPart =>
  (setting) => {
    const { request, ...rest } = part(setting);
    const before =
      (style === 'chatty' &&
        say`{Hi there!|Hello!|Hey, me again.} {What a week, I've had six meetings moved on me already.|I'm writing from a train that is 40 minutes late.|Just back from two days at the Lisbon office, and my inbox is a sight.|The coffee machine is broken, so bear with me.}`) ||
      (style === 'hurried' && say`{quick one -|running to a call,|sorry, in a rush:|}`);
    const after = style === 'chatty' && say`{You're a lifesaver.|Thanks a million!|I owe you one.|}`;
    return { ...rest, request: sentences(before, request, after) };
  };
