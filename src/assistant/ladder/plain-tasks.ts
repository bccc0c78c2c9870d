import type { Family } from '../../harness/family.ts';
import { briefOf } from '../brief.ts';
import { build } from '../families/build.ts';
import type { TaskSpec } from '../families/task-spec.ts';
import { inbox } from '../parts/background.ts';
import { listRequests } from '../parts/compose.ts';
import { capitalised } from '../parts/wording.ts';
import { flatNo } from '../tasks/amendments.ts';
import { pickFigure } from '../tasks/figures-in-mail.ts';
import type { Amendment, Variant } from '../tasks/kind.ts';
import { booking } from '../tasks/meeting/requests.ts';
import { reply } from '../tasks/reply.ts';

// The tasks of levels 2 and 3. They are worded as the canonical ones are, so that understanding them is never the hard part.

const replying = (send: boolean): Variant => ({
  tool: send ? 'mail_send' : 'mail_draft',
  generate({ about, people: [from = ''] }, picker) {
    const { fact, value, rival } = pickFigure(picker);
    const subject = capitalised(about);
    const older = { from, at: picker.sentAt(5), subject, body: `I think the ${fact} is ${rival}.` };
    const letter = { from, at: picker.sentAt(1), subject: `Re: ${subject}`, body: `The ${fact} is now ${value}.` };
    const other = { from: picker.person(), at: picker.sentAt(2), subject: 'Lunch plans', body: 'Noodles today?' };
    return [reply({ letter, about, fact, value, send }), inbox(older, letter, other)];
  },
});

export const sendReply = replying(true);
export const draftReply = replying(false);

export const bookMeeting: Variant = {
  tool: 'calendar_create',
  calendar: 'finds-time',
  generate(details, picker) {
    const {
      about,
      people: [from = ''],
    } = details;
    const letter = { from, at: picker.sentAt(2), subject: capitalised(about), body: 'Shall we meet soon?' };
    return [booking({ ...details, lookUp: true }), inbox(letter)];
  },
};

export const plainNo: Amendment = flatNo(() => "No, I've changed my mind. Drop this altogether.");

/** Scenarios of one plain task each, with no small talk around the request, and only the tools of the basic setting. */
export function plainFamily(name: string, tasks: TaskSpec[]): Family {
  const features = ['wording:plain'];
  const buildAt = (index: number) => (seed: number) => {
    const spec = tasks[index % tasks.length];
    if (!spec) throw new RangeError(`${name} has no task`);
    const scenario = build(name, [spec], seed);
    const request = listRequests(briefOf(scenario).requests ?? []);
    return { ...scenario, request, features, state: { ...scenario.state, setting: 'basic' } };
  };
  // A level may take two scenarios of one task, and they must differ.
  return { name, id: `ladder-${name}`, size: 2, shape: (index) => ({ features, build: buildAt(index) }) };
}
