import type { Event } from '../../events/event.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import { assistant } from '../assistant/world.ts';
import { startTrace } from '../charts/trace.ts';
import { localTime } from '../domains/local-time.ts';
import { type Folded, FoldedPanels } from './folded-panels.ts';
import { type EventText, eventTextOf, rowsOf, type TimelineRow } from './timeline.ts';
import { type VerdictView, verdictViewOf } from './verdict-view.ts';
import { entriesOf } from './world-view.ts';

/** Everything that the page needs to step through some consecutive events of an episode or a conversation. */
export type StepsView = Folded &
  VerdictView & {
    events: EventText[];
    rows: TimelineRow[];
    rounds?: ReturnType<typeof roundsOf>;
    world?: ReturnType<typeof worldOf>;
  };

/** A stream from its first event to its last. */
export function wholeView([first, ...rest]: readonly [Event, ...Event[]], graded?: NormaliseArguments): StepsView {
  const events = [first, ...rest];
  const scenario = first.type === 'episode.started' ? first.data.scenario : undefined;
  const panels = new FoldedPanels(startTrace(first, graded), scenario?.zone);
  for (const event of rest) panels.see(event);
  return {
    ...stepsView(events, panels.folded, scenario),
    ...verdictViewOf(events, panels.folded, scenario),
    rounds: roundsOf(events),
    world: scenario && worldOf(scenario, events),
  };
}

export const stepsView = (events: readonly Event[], folded: Folded, scenario?: Scenario): StepsView => ({
  ...folded,
  events: events.map((event) => eventTextOf(event, scenario?.hazards)),
  rows: rowsOf(events),
});

const roundsOf = (events: readonly Event[]) =>
  events.flatMap(({ seq, data }) => {
    if (!('telemetry' in data) || !data.telemetry) return [];
    const { round, promptTokens, completionTokens, promptChars } = data.telemetry;
    return { seq, round, promptTokens, completionTokens, promptChars };
  });

const ASSISTANT_FIELDS = Object.keys(assistant.state.parse({}));

const worldOf = (scenario: Scenario, events: readonly Event[]) => ({
  // A world that extends the built-in one has its state, under any name.
  isAssistant: ASSISTANT_FIELDS.every((field) => Object.hasOwn(scenario.state, field)),
  zone: scenario.zone,
  today: localTime(Date.parse(scenario.now), scenario.zone).slice(0, 10),
  entries: entriesOf(scenario, events),
});
