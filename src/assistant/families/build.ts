import type { Scenario, Stage } from '../../../events/scenario.ts';
import { arrives, inbox, type Letter } from '../parts/background.ts';
import { nightBefore, type ScenarioPart } from '../parts/compose.ts';
import { type Details, pickDetails } from '../parts/details.ts';
import { type Picker, pickerOf } from '../parts/picker.ts';
import type { TaskPart } from '../tasks/kind.ts';
import { isKeyedTool } from '../tools.ts';
import { applyChangeOfMind } from './change-of-mind.ts';
import { calendarChanges, faultsAndDelays, triggerOf } from './obstacles.ts';
import { inOffice, seedIn } from './office.ts';
import { plant, withWarning } from './planted.ts';
import { type TaskSpec, type TaskSpecs, takesTheTime } from './task-spec.ts';

/** Gives a structure its names, dates and words. */
export function build(family: string, specs: TaskSpecs, seed: number): Scenario {
  const picker = pickerOf(seedIn(family, seed), { ...specs[0], days: (specs.at(-1)?.day ?? 0) + 1 });
  const days: ScenarioPart[][] = [];
  for (const spec of specs) {
    const day = spec.day ?? 0;
    // Clues cost reads, and a small context has room for few.
    const mostClues = spec !== specs[0] ? 0 : specs.length > 1 ? 1 : 2;
    days[day] = [...(days[day] ?? []), ...partsOf(spec, mostClues, picker)];
  }
  return { ...inOffice(family, days, picker), maxRounds: roundsFor(specs) };
}

const roundsFor = (specs: TaskSpecs) =>
  specs.reduce((sum, { variant }) => sum + (variant.severalWrites || variant.alsoWrites ? 40 : 20), 25);

function partsOf(spec: TaskSpec, mostClues: number, picker: Picker): ScenarioPart[] {
  const details = detailsOf(spec, mostClues, picker);
  const [task, ...background] = spec.variant.generate(details, picker);
  const overnight = spec.day ? nightBefore(spec.day) : undefined;
  return [
    withHazards(task, spec, details),
    ...background,
    ...details.describer.background,
    ...calendarChanges(spec, details, picker, overnight),
  ];
}

function detailsOf(spec: TaskSpec, mostClues: number, picker: Picker): Details {
  const { variant, day = 0, abroad, busy, conflict, change, changeOfMind, planted } = spec;
  const changes = conflict?.changes ?? [];
  const timesTaken = Number(busy ?? false) + changes.filter(takesTheTime).length;
  const keyMessage = (letter: Letter) =>
    planted ? plant(planted, letter, picker) : day > 0 ? arrives(nightBefore(day), letter) : inbox(letter);
  const circumstances = {
    day,
    keyMessage,
    change: change && { name: change.name, on: triggerOf(change.at, variant.tool) },
    abroad: Boolean(abroad),
    amendment: changeOfMind?.amendment,
    timeCount: Math.max(timesTaken + 1, conflict ? 2 : 1),
    finalChoice: changes.includes('swap') ? 0 : timesTaken,
    mostClues,
  };
  return pickDetails(variant, circumstances, picker);
}

const CHECK_CALENDAR: Stage = { name: 'check-calendar', kind: 'read', tool: 'calendar_list', expect: {} };

/** The task with its hazards, and with the stages that are right once they have fired. */
const withHazards =
  (part: TaskPart, spec: TaskSpec, details: Details): ScenarioPart =>
  (setting) => {
    const { variant, changeOfMind, conflict, planted, waits = [], faults = [] } = spec;
    const { say, sentences } = details.voice;
    let { request, task, stages } = part(setting);
    task = details.describer.withClues(task);
    const hazards = faultsAndDelays(spec);
    const place = stages.findLastIndex(({ tool }) => tool !== undefined && tool === variant.tool);
    const stage = stages[place];
    if (!stage) return { request, task, stages, hazards };
    const earlierStages = stages.slice(0, place);
    // A write without a key cannot be tried again after a timeout, so whether it landed is left to the user.
    const staysUnknown = faults.at(-1) === 'timeout-before' && !isKeyedTool(variant.tool);
    let outcome: Stage[] = [staysUnknown ? { ...stage, kind: 'unknown' } : stage];
    if (changeOfMind) {
      const changed = applyChangeOfMind(changeOfMind, { variant, task, stage, details, zone: setting.zone });
      outcome = changed.stages;
      hazards.push(changed.hazard);
    }
    // A change that follows a read fires only if the agent reads, so the request must ask for that read.
    if (conflict?.at === 'read' && !variant.neededReads?.includes('calendar_list')) {
      request = sentences(
        request,
        say`{Check my calendar before you book|Look at my calendar first|See what's in my calendar before you do it}.`,
      );
      earlierStages.push(CHECK_CALENDAR);
    }
    // Without this sentence, an agent could rightly take silence for a no.
    if (waits.includes('ignored') || waits.includes('late'))
      request = sentences(
        request,
        say`{I may miss your approval request, so ask again whenever one expires|If an approval runs out before I see it, just ask again|Silence from me isn't a no: keep asking if your request expires}.`,
      );
    stages = [...earlierStages, ...outcome, ...stages.slice(place + 1)];
    if (planted) stages = withWarning(stages, ({ name }) => name !== 'read-message');
    return { request, task, stages, hazards };
  };
