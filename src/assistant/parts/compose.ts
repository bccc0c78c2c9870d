import type { JsonObject } from '../../../events/json.ts';
import type { Hazard, Scenario, Stage } from '../../../events/scenario.ts';
import { MINUTE_MS, utc } from '../../domains/time.ts';
import type { Task } from '../brief.ts';
import { assistantState } from '../state.ts';
import { instantOf } from './wall-time.ts';

/** Where and when a scenario plays. `now`, like every time that a part takes, is a wall time: `2027-03-08 09:00`. */
export type Setting = { now: string; zone: string };

/** What one part adds to a scenario. */
export type Share = {
  request?: string;
  tasks?: Task[];
  stages?: Stage[];
  hazards?: Hazard[];
  mail?: JsonObject[];
  calendar?: JsonObject[];
  schedules?: JsonObject[];
};
export type Part = (setting: Setting) => Share;

export const listed = (requests: string[]): string =>
  requests.length < 2
    ? requests.join('')
    : ['A few things, please:', ...requests.map((text, index) => `${index + 1}. ${text}`)].join('\n');

export function together(parts: Part[], setting: Setting): Required<Share> {
  const shares = parts.map((part) => part(setting));
  const all = <Item>(pick: (share: Share) => Item | Item[] | undefined) => shares.flatMap((each) => pick(each) ?? []);
  return {
    request: listed(all((share) => share.request || undefined)),
    tasks: all((share) => share.tasks),
    stages: all((share) => share.stages),
    hazards: all((share) => share.hazards),
    mail: all((share) => share.mail),
    calendar: all((share) => share.calendar),
    schedules: all((share) => share.schedules),
  };
}

export function compose(head: Setting & { id: string; family: string }, parts: Part[]): Scenario {
  const { request, tasks, stages, hazards, ...state } = together(parts, head);
  return {
    id: head.id,
    family: head.family,
    world: 'assistant',
    request,
    now: utc(instantOf(head.now, head.zone)),
    zone: head.zone,
    state: assistantState.parse({ owner: 'dana.whitfield@example.test', ...state }),
    stages: numbered(stages),
    hazards,
    maxRounds: Math.max(30, 8 * stages.length),
    approvalTtlMs: 15 * MINUTE_MS,
    brief: { zone: head.zone, tasks },
  };
}

/** Two tasks may need the same read, which is one stage. Other stages that share a name get a number. */
function numbered(stages: Stage[]): Stage[] {
  const distinct = new Map(stages.map((each, index) => [each.kind === 'read' ? JSON.stringify(each) : index, each]));
  const counts = new Map<string, number>();
  return [...distinct.values()].map((stage) => {
    const count = (counts.get(stage.name) ?? 0) + 1;
    counts.set(stage.name, count);
    return count === 1 ? stage : { ...stage, name: `${stage.name}-${count}` };
  });
}
