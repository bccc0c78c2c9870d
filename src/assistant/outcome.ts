import type { JsonObject } from '../../events/json.ts';
import type { Scenario } from '../../events/scenario.ts';
import { MINUTE_MS, overlaps, utc } from '../domains/time.ts';
import { offeredIn } from './agents/hearing.ts';
import type { Source, Task } from './brief.ts';
import { addressOf } from './parts/background.ts';
import { assistantState, type Mail } from './state.ts';

// What a task of a scenario's brief comes to, worked out from the scenario's JSON.

export const isFrom = ({ from, about }: Source, mail: Pick<Mail, 'name' | 'subject'>): boolean =>
  mail.name === from && mail.subject.toLowerCase().includes(about.toLowerCase());

export function startsOf({ times }: Task<'meeting' | 'move'>, { state }: Scenario): string[] {
  if (Array.isArray(times)) return times;
  const letters = assistantState.parse(state).mail.filter((mail) => isFrom(times, mail));
  const [latest] = letters.sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  return latest ? offeredIn(latest.body, latest.date) : [];
}

/** The fields of its write that a hazard can change, as they are if none does. */
export function undisturbed(task: Task, scenario: Scenario): JsonObject {
  const group = (people: string[]) => people.map((each) => (each.includes('@') ? each : addressOf(each))).sort();
  if (task.kind === 'cancel') return {};
  if (task.kind === 'reply') return { to: group(task.to ?? [task.source.from]) };
  const title = { contains: task.title };
  if (task.kind === 'schedule') return { title, cron: task.cron };
  const { calendar } = assistantState.parse(scenario.state);
  const moved = task.kind === 'move' ? calendar.find((each) => each.title === task.title) : undefined;
  const lengthMs = moved ? Date.parse(moved.end) - Date.parse(moved.start) : (task.minutes ?? 0) * MINUTE_MS;
  const free = startsOf(task, scenario)
    .map((start) => ({ start: utc(Date.parse(start)), end: utc(Date.parse(start) + lengthMs) }))
    .find((slot) => calendar.every((each) => each === moved || !overlaps(each, slot)));
  return { title, ...free, ...(task.kind === 'meeting' && { attendees: group(task.attendees) }) };
}
