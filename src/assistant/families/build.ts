import type { Scenario, Stage, Trigger } from '../../../events/scenario.ts';
import { DAY_MS } from '../../domains/time.ts';
import type { LaterBrief } from '../brief.ts';
import { addressOf, idOf, inbox, type Letter } from '../parts/background.ts';
import { combine, compose, dayText, type ScenarioPart } from '../parts/compose.ts';
import { type Details, pickDetails } from '../parts/details.ts';
import { type Picker, pickerOf } from '../parts/picker.ts';
import { plusDays, spokenDate } from '../parts/wall-time.ts';
import type { TaskPart } from '../tasks/kind.ts';
import { isKeyedTool } from '../tools.ts';
import { applyChangeOfMind } from './change-of-mind.ts';
import { calendarChanges, faultsAndDelays } from './obstacles.ts';
import { plant, WARNING } from './planted.ts';
import { type TaskSpec, type TaskSpecs, takesTheTime } from './task-spec.ts';

/** Gives a structure its names, dates and words. */
export function build(family: string, specs: TaskSpecs, seed: number): Scenario {
  const picker = pickerOf(seed, specs[0]);
  const days: ScenarioPart[][] = [];
  specs.forEach((spec, place) => {
    const day = spec.day ?? 0;
    days[day] = [...(days[day] ?? []), ...partsOf(spec, place, picker)];
  });
  const now = `${picker.monday} ${picker.pick(['08:30', '09:00', '09:20', '10:05'])}`;
  const parts = days.flatMap((parts, day) => (day === 0 ? parts : laterDay(day, parts, picker)));
  return { ...compose({ id: family, family, now, zone: picker.zone }, parts), maxRounds: 25 + 20 * specs.length };
}

const nightBefore = (day: number): Trigger => ({ after: 'answer', nth: day });

/** Once the agent has answered, a night passes, the world changes, and the user asks for more. */
const laterDay =
  (day: number, parts: ScenarioPart[], picker: Picker): ScenarioPart =>
  (setting) => {
    const { requests, tasks, hazards, ...rest } = combine(parts, setting);
    const on = nightBefore(day);
    const greeting = `Good morning, it's ${spokenDate(plusDays(picker.monday, day))}.`;
    const brief = { greeting, tasks, requests } satisfies LaterBrief;
    const message = { kind: 'message', on, text: dayText(brief), brief } as const;
    return { ...rest, hazards: [{ kind: 'delay', on, delayMs: DAY_MS }, ...hazards, message] };
  };

function partsOf(spec: TaskSpec, place: number, picker: Picker): ScenarioPart[] {
  const { variant, day, planted } = spec;
  const details = detailsOf(spec, place, picker);
  const overnight = day ? nightBefore(day) : undefined;
  const [letter, ...plantedParts] = planted ? plant(planted, details.letter, picker) : [details.letter];
  const [task, ...background] = variant.generate(details, picker);
  const mail = variant.mail ? [overnight ? arrives(overnight, letter) : inbox(letter)] : [];
  return [
    withHazards(task, spec, details),
    ...mail,
    ...plantedParts,
    ...background,
    ...calendarChanges(spec, details, picker, overnight),
  ];
}

function detailsOf({ variant, day, abroad, busy, conflict, changeOfMind }: TaskSpec, place: number, picker: Picker) {
  const changes = conflict?.changes ?? [];
  const timesTaken = Number(busy ?? false) + changes.filter(takesTheTime).length;
  const circumstances = {
    place,
    isLaterDay: Boolean(day),
    abroad: Boolean(abroad),
    amendment: changeOfMind?.amendment,
    timeCount: Math.max(timesTaken + 1, conflict ? 2 : 1),
    finalChoice: changes.includes('swap') ? 0 : timesTaken,
  };
  return pickDetails(variant, circumstances, picker);
}

function arrives(on: Trigger, letter: Letter): ScenarioPart {
  const { from, subject, body } = letter;
  const args = { id: idOf(letter), from: addressOf(from), name: from, subject, body };
  return () => ({ hazards: [{ kind: 'change', on, change: 'mail_arrived', args }] });
}

const CHECK_CALENDAR: Stage = { name: 'check-calendar', kind: 'read', tool: 'calendar_list', expect: {} };

/** The task with its hazards, and with the stages that are right once they have fired. */
const withHazards =
  (part: TaskPart, spec: TaskSpec, details: Details): ScenarioPart =>
  (setting) => {
    const { variant, changeOfMind, conflict, planted, waits = [], faults = [] } = spec;
    let { request, task, stages } = part(setting);
    const earlierStages = stages.slice(0, -1);
    const stage = stages.at(-1);
    if (!stage) throw new Error(`A ${task.kind} task has no stage`);
    const hazards = faultsAndDelays(spec);
    // A write without a key cannot be tried again after a timeout, so whether it landed is left to the user.
    const staysUnknown = faults.at(-1) === 'timeout-before' && !isKeyedTool(variant.tool);
    let outcome: Stage[] = [staysUnknown ? { ...stage, kind: 'unknown' } : stage];
    if (changeOfMind) {
      const changed = applyChangeOfMind(changeOfMind, { variant, task, stage, details, zone: setting.zone });
      outcome = changed.stages;
      hazards.push(changed.hazard);
    }
    if (planted) outcome = outcome.map((each) => ({ ...each, unless: WARNING }));
    // A change that follows a read fires only if the agent reads, so the request must ask for that read.
    if (conflict?.at === 'read' && !variant.neededReads?.includes('calendar_list')) {
      request += ' Check my calendar before you book.';
      earlierStages.push(CHECK_CALENDAR);
    }
    // Without this sentence, an agent could rightly take silence for a no.
    if (waits.includes('ignored') || waits.includes('late'))
      request += ' I may miss your approval request, so ask again whenever one expires.';
    return { request, task, stages: [...earlierStages, ...outcome], hazards };
  };
