import type { Scenario } from '../../../events/scenario.ts';
import type { Family } from '../../harness/family.ts';
import { briefOf } from '../brief.ts';
import { inOffice, seedIn } from '../families/office.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import { faults } from '../parts/hazards.ts';
import { pickerOf } from '../parts/picker.ts';
import { LINKS } from '../tasks/follow-up.ts';
import { type FirstDay, firstDay } from './first-day.ts';
import { calledOff, joined, madeWeekly, rescheduled } from './later-days.ts';

// A workflow follows one meeting over two to five days. Its tasks depend on each other's results and share tools.

const NAME = 'long-workflow';

const LATER_DAYS = {
  rescheduled,
  joined,
  'made-weekly': madeWeekly,
  'called-off': calledOff(false),
  'partly-called-off': calledOff(true),
};
type DayName = keyof typeof LATER_DAYS;

/** Every way to choose one or more items in some order. */
const arrangements = <Item>(items: Item[]): Item[][] =>
  items.flatMap((item) => [[], ...arrangements(items.filter((each) => each !== item))].map((rest) => [item, ...rest]));

const ENDINGS: DayName[][] = [[], ['called-off'], ['partly-called-off']];
const PLOTS = arrangements<DayName>(['rescheduled', 'joined', 'made-weekly']).flatMap((days) =>
  ENDINGS.map((ending) => [...days, ...ending]),
);

/** Every order of three decisions but that of the requests. */
const DELAYS: FirstDay['delays'][] = [
  [3, 9, 6],
  [6, 3, 9],
  [6, 9, 3],
  [9, 3, 6],
  [9, 6, 3],
];

const FAULTS: Record<string, ScenarioPart[]> = {
  none: [],
  'rate-limit': [faults('mail_send', 'rate-limit'), faults('calendar_cancel', 'rate-limit')],
  'timeout-after': [faults('calendar_create', 'timeout-after'), faults('mail_send', 'timeout-after')],
};

type Structure = FirstDay & { plot: DayName[]; fault: string };

const STRUCTURES: Structure[] = PLOTS.flatMap((plot) =>
  LINKS.flatMap((link) =>
    (['request', 'grant'] as const).flatMap((takenAt) =>
      [false, true].flatMap((isCorrected) =>
        DELAYS.flatMap((delays) =>
          Object.keys(FAULTS).map((fault) => ({ plot, link, takenAt, isCorrected, delays, fault })),
        ),
      ),
    ),
  ),
);

const featuresOf = ({ plot, link, takenAt, isCorrected, delays, fault }: Structure): string[] => [
  'task:follow-up',
  'tasks:many',
  'days:several',
  'approval:out-of-order',
  'conflict:taken',
  `at:${takenAt === 'request' ? 'pending' : 'grant'}`,
  `link:${link}`,
  `decided-after:${delays.join('-')}`,
  ...plot.map((day) => `day:${day}`),
  ...(isCorrected ? ['conflict:mail-corrected'] : []),
  ...(fault === 'none' ? [] : [`fault:${fault}`]),
];

function build(structure: Structure, seed: number): Scenario {
  const picker = pickerOf(seedIn(NAME, seed), { days: structure.plot.length + 1 });
  let [story, parts] = firstDay(structure, picker);
  const days = [[...parts, ...(FAULTS[structure.fault] ?? [])]];
  for (const name of structure.plot) {
    [story, parts] = LATER_DAYS[name](story, days.length, picker);
    days.push(parts);
  }
  const scenario = inOffice(NAME, days, picker);
  const habit = picker.voice()
    .say`{I'm in and out of meetings this week|I only get to my approvals now and then}, so {ask for whatever you can at once|send me all the requests that are ready}, and don't wait for one before you ask for the next.`;
  return {
    ...scenario,
    request: `${scenario.request}\n${habit}`,
    maxRounds: 40 + 10 * scenario.stages.length,
    brief: { ...briefOf(scenario), isWorkflow: true },
  };
}

export const longWorkflows: Family = {
  name: NAME,
  id: `deep-${NAME}`,
  size: STRUCTURES.length,
  shape(index) {
    const structure = STRUCTURES[index];
    if (!structure) throw new RangeError(`${NAME} has the shapes 0 to ${STRUCTURES.length - 1}, and not ${index}`);
    const features = featuresOf(structure);
    return { features, build: (seed) => ({ ...build(structure, seed), features }) };
  },
};
