import type { JsonObject } from '../../../events/json.ts';
import type { Stage, Trigger } from '../../../events/scenario.ts';
import { MINUTE_MS } from '../../domains/time.ts';
import { addressOf, arrives, inbox, type Letter } from '../parts/background.ts';
import { nightBefore, type ScenarioPart, type Task } from '../parts/compose.ts';
import { type DetailNeeds, type Details, pickDetails } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { plusMinutes, slot } from '../parts/wall-time.ts';
import { expectedEvent, expectedTitle } from '../tasks/calendar-events.ts';
import { type FollowUpTask, type MeetingLink, minutesAfter } from '../tasks/follow-up.ts';

// What the days of a workflow share.

export type Meeting = { title: string; at: string; minutes: number; people: string[] };

/** How things stand after a day that was done right. Each day takes the story on from there. */
export type Story = {
  about: string;
  main: Meeting;
  /** A second meeting, whose time follows from the main one's. */
  second: Omit<Meeting, 'at'> & { link: MeetingLink };
  /** Someone who is told when the main meeting is. */
  informed: string;
  /** The last message from the main meeting's guest. */
  lastOffer: Letter;
};

export const secondMeeting = ({ main, second }: Story): Meeting => ({
  ...second,
  at: plusMinutes(main.at, minutesAfter(second.link, main.minutes, second.minutes)),
});

export const dateOf = ({ at }: Meeting): string => at.slice(0, 10);

/** Details for a task of this day. If it names times, its first choice will be taken. */
export const detailsOn = (day: number, needs: DetailNeeds, picker: Picker): Details =>
  pickDetails(
    needs,
    {
      day,
      abroad: false,
      timeCount: 2 + picker.below(2),
      finalChoice: 1,
      keyMessage: (letter) => (day > 0 ? arrives(nightBefore(day), letter) : inbox(letter)),
    },
    picker,
  );

/** Someone else books the time. The event has an id of the picker's, so that it is never taken for the agent's own. */
export const taken =
  (on: Trigger, at: string, picker: Picker): ScenarioPart =>
  ({ zone }) => {
    const args = { id: picker.eventId(), title: picker.errand(), ...slot(at, 30, zone) };
    return { hazards: [{ kind: 'change', on, change: 'event_added', args }] };
  };

/**
 * A meeting that the agent has booked. Its id depends on the order of the work, but only the service gives out such
 * short ones.
 */
export const expectedOwnEvent = ({ title, at, minutes, people }: Meeting, zone: string): JsonObject => ({
  id: { matches: String.raw`^e\d\d?$` },
  ...expectedEvent(expectedTitle(title, people), slot(at, minutes, zone), people),
});

/** A task with one write. */
export const step =
  <T extends Task>(request: string, task: T, stage: Omit<Stage, 'kind'>, ...reads: Stage[]): ScenarioPart =>
  () => ({ request, task, stages: [...reads, { kind: 'approved-write', ...stage }] });

/** A mail that gives the date and the start of the main meeting. */
export function notice(request: string, to: string, meeting: FollowUpTask['meeting'], { at }: Meeting, after?: string) {
  const task: FollowUpTask = { kind: 'follow-up', meeting, action: { tool: 'mail_send', to } };
  // A rule states one fact, so the date has a rule of its own.
  const body = { states: at.slice(11), oneOf: [{ states: at.slice(0, 10) }] };
  const expect = { to: [addressOf(to)], body };
  return step(request, task, { name: 'tell-time', tool: 'mail_send', expect, ...(after && { after }) });
}

export const dateAndTime = ({ say }: Voice): string =>
  say`{the date and the start time|the meeting's date and when it starts} ({in the text, not just the subject|spelled out in the body})`;

/** The approver takes this long over the first request for the part's write. `fields` of its stage tell that request from others. */
export const decidedAfter =
  (minutes: number, part: ScenarioPart, fields = ['title', 'to', 'body']): ScenarioPart =>
  (setting) => {
    const made = part(setting);
    const { tool, expect = {} } = made.stages?.at(-1) ?? {};
    const where = Object.fromEntries(Object.entries(expect).filter(([field]) => fields.includes(field)));
    const decision = { kind: 'decision', tool, where, decision: 'grant', delayMs: minutes * MINUTE_MS } as const;
    return { ...made, hazards: [...(made.hazards ?? []), decision] };
  };
