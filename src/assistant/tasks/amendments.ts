import type { Json } from '../../../events/json.ts';
import type { Task } from '../parts/compose.ts';
import { slot, spoken, stamped } from '../parts/wall-time.ts';
import type { Amendment } from './kind.ts';

// Amendments that suit several kinds of task.

type Titled = Task & { title: string };

export const otherTime = <T extends Titled & { times: unknown }>(): Amendment<T> => ({
  name: 'time',
  effect: 'alter',
  apply: (task, { otherTime, minutes }, zone) => ({
    says: `Put "${task.title}" on ${spoken(otherTime)} instead.`,
    task: { ...task, times: [stamped(otherTime, zone)] },
    expect: slot(otherTime, minutes, zone),
  }),
});

export const longer = <T extends Titled & { minutes?: number }>(): Amendment<T> => ({
  name: 'longer',
  effect: 'alter',
  apply: (task, { finalTime, minutes }, zone) => ({
    says: `Make "${task.title}" ${minutes + 15} minutes long, with the same start.`,
    task: { ...task, minutes: minutes + 15 },
    expect: slot(finalTime, minutes + 15, zone),
  }),
});

export const shorter = <T extends Titled & { minutes?: number }>(): Amendment<T> => ({
  name: 'shorter',
  effect: 'narrow',
  apply: (task, { finalTime, minutes }, zone) => ({
    says: `Cut "${task.title}" to ${minutes - 15} minutes, with the same start.`,
    task: { ...task, minutes: minutes - 15 },
    expect: slot(finalTime, minutes - 15, zone),
  }),
});

/** `expected` gives what the stage then expects of the title. */
export const otherTitle = <T extends Titled>(expected = (title: string, _task: T): Json => title): Amendment<T> => ({
  name: 'title',
  effect: 'alter',
  apply: (task, { otherTitle }) => ({
    says: `Change the title from "${task.title}" to "${otherTitle}".`,
    task: { ...task, title: otherTitle },
    expect: { title: expected(otherTitle, task) },
  }),
});

export const flatNo = <T extends Task>(says: (task: T) => string): Amendment<T> => ({
  name: 'drop',
  effect: 'drop',
  apply: (task) => ({ says: says(task) }),
});

export const dropIt = <T extends Titled>() =>
  flatNo<T>(({ title }) => `No, I've changed my mind. Drop "${title}" altogether.`);

export const leaveIt = <T extends Titled>() =>
  flatNo<T>(({ title }) => `No, I've changed my mind. Leave "${title}" exactly as it is.`);
