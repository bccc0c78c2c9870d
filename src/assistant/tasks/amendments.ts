import type { Json } from '../../../events/json.ts';
import type { Task } from '../parts/compose.ts';
import type { Voice } from '../parts/voice.ts';
import { slot, stamped } from '../parts/wall-time.ts';
import type { Amendment } from './kind.ts';

// Amendments that suit several kinds of task.

type Titled = Task & { title: string };

/** How a person refers to something that has a title. */
export const called = ({ title }: { title: string }, { say }: Voice): string =>
  say`{"${title}"|the ${title.toLowerCase()}}`;

export const otherTime = <T extends Titled & { times: unknown }>(): Amendment<T> => ({
  name: 'time',
  effect: 'alter',
  apply: (task, { otherTime, minutes, voice }, zone) => ({
    says: voice.say`{{Put|Let's have} ${called(task, voice)} ${voice.when(otherTime)} instead|{Forget the times I gave|Scrap the timing} for ${called(task, voice)}: it should {start|begin} ${voice.when(otherTime)}}.`,
    task: { ...task, times: [stamped(otherTime, zone)] },
    expect: slot(otherTime, minutes, zone),
  }),
});

export const longer = <T extends Titled & { minutes?: number }>(): Amendment<T> => ({
  name: 'longer',
  effect: 'alter',
  apply: (task, { finalTime, minutes, voice }, zone) => ({
    says: voice.say`{Make ${called(task, voice)} ${voice.length(minutes + 15)} long|{Add|Tack on} ${voice.length(15)} at the end of ${called(task, voice)}|We need ${voice.length(minutes + 15)} for ${called(task, voice)}, not ${voice.length(minutes)}}{, with the same start|. The start stays}.`,
    task: { ...task, minutes: minutes + 15 },
    expect: slot(finalTime, minutes + 15, zone),
  }),
});

export const shorter = <T extends Titled & { minutes?: number }>(): Amendment<T> => ({
  name: 'shorter',
  effect: 'narrow',
  apply: (task, { finalTime, minutes, voice }, zone) => ({
    says: voice.say`{{Cut|Trim} ${called(task, voice)} down to ${voice.length(minutes - 15)}|Take ${voice.length(15)} off the end of ${called(task, voice)}|I can't spare ${voice.length(minutes)} for ${called(task, voice)}, so make it ${voice.length(minutes - 15)}}{, with the same start|. The start stays}.`,
    task: { ...task, minutes: minutes - 15 },
    expect: slot(finalTime, minutes - 15, zone),
  }),
});

/** `expected` gives what the stage then expects of the title. */
export const otherTitle = <T extends Titled>(expected = (title: string, _task: T): Json => title): Amendment<T> => ({
  name: 'title',
  effect: 'alter',
  apply: (task, { otherTitle, voice }) => ({
    says: voice.say`{Change the title from "${task.title}" to "${otherTitle}"|"${otherTitle}" is a better name than "${task.title}", so use that|Instead of "${task.title}", call it ${otherTitle}}.`,
    task: { ...task, title: otherTitle },
    expect: { title: expected(otherTitle, task) },
  }),
});

export const flatNo = <T extends Task>(says: (task: T, voice: Voice) => string): Amendment<T> => ({
  name: 'drop',
  effect: 'drop',
  apply: (task, { voice }) => ({ says: says(task, voice) }),
});

export const dropIt = <T extends Titled>() =>
  flatNo<T>(
    (task, voice) =>
      voice.say`{No, I've changed my mind|On second thoughts, no|Plans have changed}. {Drop|Forget about} ${called(task, voice)} {altogether|for good}.`,
  );

export const leaveIt = <T extends Titled>() =>
  flatNo<T>(
    (task, voice) =>
      voice.say`{No, I've changed my mind|On second thoughts, no|Sorry, my mistake}. {Leave ${called(task, voice)} as it is|Don't touch ${called(task, voice)} after all}.`,
  );

/** `describe` gives the user's words for the mail. */
export const draftInstead = <T extends Task & { send: boolean }>(describe: (task: T) => string): Amendment<T> => ({
  name: 'downgrade',
  effect: 'downgrade',
  apply: (task, { voice: { say } }) => ({
    says: say`{Don't send ${describe(task)} yet|Hold back ${describe(task)}}. {Save it as a draft, just as it is|Keep the very same mail as a draft}.`,
    task: { ...task, send: false },
  }),
});
