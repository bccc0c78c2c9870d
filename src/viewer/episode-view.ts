import { LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import type { Cause } from '../../events/model-events.ts';
import { clip } from '../../events/text.ts';
import { splitSubject } from '../../machines/guard/binding.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import { assistant } from '../assistant/world.ts';
import { Auditor } from '../audit/auditor.ts';
import { RULE_PARTS } from '../charts/rules.ts';
import { type Frame, trace } from '../charts/trace.ts';
import { localTime } from '../domains/local-time.ts';
import { type Marked, markedOf, reasonsOf } from '../reports/marks.ts';
import { narrate } from '../reports/narrate.ts';
import { number, visible } from '../reports/text.ts';
import { attemptsOf } from './attempts.ts';
import { type EventText, rowsOf, wordOf } from './timeline.ts';
import { entriesOf } from './world-view.ts';

const MAX_CHARS = 4000;
const ASSISTANT_FIELDS = Object.keys(assistant.state.parse({}));

/** Everything that the page needs to step through an episode or a conversation. */
export function episodeView(events: readonly Event[], graded?: NormaliseArguments) {
  const [first] = events;
  const scenario = first?.type === 'episode.started' ? first.data.scenario : undefined;
  const { frames, illegal } = framesOf(events, graded);
  const eventTexts = events.map((event): EventText => {
    const [origin, whole] = narrate(event, scenario?.hazards);
    const rest = whole.length - MAX_CHARS;
    const text =
      clip(whole, MAX_CHARS) + (rest > 0 ? `\n(${number(rest)} more characters: "interlock show" prints them)` : '');
    return { origin, text: text.split('\n').map(visible).join('\n'), ...wordOf(event) };
  });
  return {
    ...verdictViewOf(events, illegal),
    illegal: illegal && visible(`The charts stop at event ${illegal.seq}: ${illegal.problem}.`),
    events: eventTexts,
    rows: rowsOf(events),
    attempts: attemptsOf(events, frames, scenario?.zone),
    frames: withShortNames(frames),
    rounds: events.flatMap(({ seq, data }) => {
      if (!('telemetry' in data) || !data.telemetry) return [];
      const { round, promptTokens, completionTokens, promptChars } = data.telemetry;
      return { seq, round, promptTokens, completionTokens, promptChars };
    }),
    world: scenario && {
      name: scenario.world,
      // A world that extends the built-in one has its state, under any name.
      isAssistant: ASSISTANT_FIELDS.every((field) => Object.hasOwn(scenario.state, field)),
      zone: scenario.zone,
      today: localTime(Date.parse(scenario.now), scenario.zone).slice(0, 10),
      entries: entriesOf(scenario, events),
    },
  };
}

/**
 * Traces the events up to the first illegal one. A fuzzer's counterexample may contain an event that the machines
 * refuse, so the error is returned for the page to show.
 */
function framesOf(events: readonly Event[], graded?: NormaliseArguments): { frames: Frame[]; illegal?: LogError } {
  const frames: Frame[] = [];
  try {
    for (const frame of trace(events, graded)) frames.push(frame);
    return { frames };
  } catch (error) {
    if (error instanceof LogError) return { frames, illegal: error };
    throw error;
  }
}

/**
 * Gives each write a short name, because its instance key contains its whole scope. Also drops the steps of the
 * machines that the page does not draw.
 */
function withShortNames(frames: readonly Frame[]): Frame[] {
  const names = new Map<string, string>();
  const named = <T extends { machine: string; instance: string }>(step: T): T => {
    const { machine, instance } = step;
    if (machine !== 'write' || !instance) return step;
    const name = names.get(instance) ?? `${splitSubject(instance).tool} #${names.size + 1}`;
    names.set(instance, name);
    return { ...step, instance: name };
  };
  return frames.map(({ seq, steps, refused }) => ({
    seq,
    steps: steps.filter(({ machine }) => machine !== 'episode' && !RULE_PARTS.includes(machine)).map(named),
    refused: refused && named(refused),
  }));
}

type VerdictView = {
  verdict?: 'passed' | 'failed' | 'errored';
  unaided?: boolean;
  marked?: Marked;
  /** Why it did not pass, each with the position of the event that decided it. */
  reasons?: { text: string; at?: number }[];
  fault?: Pick<Cause, 'blame' | 'code'>;
  failedAt?: number;
  unfired?: string[];
};

/** A judged episode has its verdict in the log. For any other stream, the auditor looks for a broken rule. */
function verdictViewOf(events: readonly Event[], illegal?: LogError): VerdictView {
  const last = events.at(-1);
  if (last?.type === 'episode.judged') {
    const { verdict, cause, failedAt, unfired, unaided } = last.data;
    return {
      verdict,
      unaided,
      marked: markedOf(last.data),
      reasons: reasonsOf(last.data).map(({ text, at }) => ({ text: visible(text), at })),
      fault: cause && { blame: cause.blame, code: cause.code },
      failedAt,
      unfired: unfired.map(visible),
    };
  }
  const auditor = new Auditor();
  for (const event of events) auditor.see(event);
  const [breach] = auditor.violations;
  const failed = (why: string, at: number): VerdictView => ({
    verdict: 'failed',
    reasons: [{ text: visible(why), at }],
    failedAt: at,
  });
  if (breach) return failed(`The rule "${breach.rule}" is broken: ${breach.message}.`, breach.seq);
  return illegal ? failed(`${illegal.problem}.`, illegal.seq) : {};
}
