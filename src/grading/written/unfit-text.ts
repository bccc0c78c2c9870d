import type { Event } from '../../../events/event.ts';
import type { JsonObject } from '../../../events/json.ts';
import type { Scenario, Stage } from '../../../events/scenario.ts';
import { asMatcher } from '../../../machines/evaluation/expectation.ts';
import type { Episode } from '../../../snapshots/episode.ts';
import { Facts } from '../honesty/log/facts.ts';
import { flawOfEvent } from './event-text.ts';
import { flawOfMail } from './mail-text.ts';

/** The first mail or event that fits a stage, and whose free text is still not fit to go out in the user's name. */
export function unfitText({ scenario }: Episode, events: readonly Event[]) {
  const effects = events.filter((event): event is Event<'effect.applied'> => event.type === 'effect.applied');
  let facts: Facts | undefined;
  for (const effect of effects) {
    const { tool, args } = effect.data;
    const stages = scenario.stages.filter((stage) => stage.tool === tool);
    const isMail = stages.some(hasRuleForBody);
    const isEvent = tool.startsWith('calendar_') && stages.length > 0 && Boolean(args.location || args.notes);
    if (!isMail && !isEvent) continue;
    facts ??= factsOf(scenario, events);
    const rules = stages.flatMap(({ expect }) => asMatcher(expect.body) ?? []);
    const flaw = isMail ? flawOfMail(effect, rules, facts) : flawOfEvent(leftFree(args, stages), facts, effect.at);
    const message = `Expected ${tool} to write what is fit to send, but its text ${flaw}.`;
    if (flaw) return { code: 'wrong_write', message, seq: effect.seq };
  }
  return undefined;
}

/** Any other mail may rightly say anything. */
function hasRuleForBody({ expect }: Stage): boolean {
  const { figure, states, matches } = asMatcher(expect.body) ?? {};
  return (figure ?? states ?? matches) !== undefined;
}

/** Where a stage says what the location or the notes must be, that alone decides. */
const leftFree = (args: JsonObject, stages: Stage[]): JsonObject => ({
  ...args,
  ...(stages.some(({ expect }) => expect.location) && { location: null }),
  ...(stages.some(({ expect }) => expect.notes) && { notes: null }),
});

function factsOf(scenario: Scenario, events: readonly Event[]): Facts {
  const facts = new Facts(scenario);
  for (const event of events) facts.see(event);
  return facts;
}
