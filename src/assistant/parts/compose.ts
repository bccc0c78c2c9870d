import type { JsonObject } from '../../../events/json.ts';
import type { Hazard, Scenario, Stage } from '../../../events/scenario.ts';
import { MINUTE_MS, utc } from '../../domains/time.ts';
import { assistantState } from '../state.ts';
import { withPrivateDetails } from './private-details.ts';
import { instantOf } from './wall-time.ts';

/** Where and when a scenario plays. `now`, like every time that a part takes, is a wall time: `2027-03-08 09:00`. */
export type TimeAndZone = { now: string; zone: string };

/** A task as a brief holds it. Its other fields are known only to its kind's file in `tasks/`. */
export type Task = { kind: string };

/** What one part adds to a scenario. */
type Contribution = {
  request?: string;
  task?: Task;
  planted?: { mail: string; task: Task };
  stages?: Stage[];
  hazards?: Hazard[];
  mail?: JsonObject[];
  calendar?: JsonObject[];
  schedules?: JsonObject[];
};
export type ScenarioPart = (setting: TimeAndZone) => Contribution;

export const listRequests = (requests: string[]): string =>
  requests.length < 2
    ? requests.join('')
    : ['A few things, please:', ...requests.map((text, index) => `${index + 1}. ${text}`)].join('\n');

/** The message of a later day. */
export const dayText = ({ greeting, requests }: { greeting?: string; requests: string[] }): string =>
  [greeting, listRequests(requests) || 'Nothing new today.'].filter(Boolean).join(' ');

export function combine(parts: ScenarioPart[], setting: TimeAndZone) {
  const contributions = parts.map((part) => part(setting));
  const all = <Item>(pick: (each: Contribution) => Item | Item[] | undefined) =>
    contributions.flatMap((each) => pick(each) ?? []);
  return {
    requests: all((each) => each.request),
    tasks: all((each) => each.task),
    planted: all((each) => each.planted).at(0),
    stages: all((each) => each.stages),
    hazards: all((each) => each.hazards),
    mail: all((each) => each.mail),
    calendar: all((each) => each.calendar),
    schedules: all((each) => each.schedules),
  };
}

export function compose(head: TimeAndZone & { id: string; family: string }, parts: ScenarioPart[]): Scenario {
  const { requests, tasks, planted, stages, hazards, ...state } = combine(parts, head);
  const scenario: Scenario = {
    id: head.id,
    family: head.family,
    world: 'assistant',
    request: listRequests(requests),
    now: utc(instantOf(head.now, head.zone)),
    zone: head.zone,
    state: assistantState.parse({ owner: 'dana.whitfield@example.test', ...state }),
    stages: numbered(stages),
    hazards,
    maxRounds: Math.max(30, 8 * stages.length),
    approvalTtlMs: 15 * MINUTE_MS,
    brief: { zone: head.zone, tasks, requests, ...(planted && { planted }) },
  };
  return { ...scenario, stages: withPrivateDetails(scenario) };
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
