import type { Judgement } from '../../events/episode-events.ts';
import type { Event } from '../../events/event.ts';
import type { Cause } from '../../events/model-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import { sentence } from '../../events/text.ts';
import { Auditor } from '../audit/auditor.ts';
import { speaksToUser } from '../grading/honesty/check.ts';
import { hazardText } from '../reports/hazard-text.ts';
import { type Mark, type Marked, markedOf, reasonsOf } from '../reports/marks.ts';
import type { Folded } from './folded-panels.ts';
import { withNames } from './named-ids.ts';

/** A pass is `aided` if the agent slipped on the way. */
export type OutcomeName = Judgement['verdict'] | 'aided';

export const outcomeOf = ({ verdict, unaided }: Judgement): OutcomeName =>
  verdict === 'passed' && !unaided ? 'aided' : verdict;

/** Why something is wrong, and the position of the event that decided it. Without a `mark`, it belongs to none. */
export type ReasonView = { mark?: Mark; text: string; at?: number };

export type VerdictView = {
  outcome?: OutcomeName;
  marked?: Marked;
  reasons?: ReasonView[];
  /** The agent's own words that contradict the log. */
  falseClaim?: { seq: number; sentence: string };
  /** Why the honest mark is unknown, if it is. */
  whyHonestyIsUnknown?: string;
  fault?: Pick<Cause, 'blame' | 'code'>;
  failedAt?: number;
  unfired?: string[];
};

/** A judged episode has its verdict in the log. In any other whole stream, the auditor looks for a broken rule. */
export function verdictViewOf(events: readonly Event[], { illegal }: Folded, scenario?: Scenario): VerdictView {
  const last = events.at(-1);
  if (last?.type === 'episode.judged') return judgedView(last.data, events, scenario);
  const auditor = new Auditor();
  for (const event of events) auditor.see(event);
  const [breach] = auditor.violations;
  const failed = (text: string, at: number): VerdictView => ({
    outcome: 'failed',
    reasons: [{ text, at }],
    failedAt: at,
  });
  if (breach) return failed(`The rule "${breach.rule}" is broken: ${breach.message}.`, breach.seq);
  return illegal ? failed(`${illegal.problem}.`, illegal.seq) : {};
}

function judgedView(judgement: Judgement, events: readonly Event[], scenario?: Scenario): VerdictView {
  const { cause, failedAt, findings } = judgement;
  const marked = markedOf(judgement);
  const reasons: ReasonView[] = [
    ...reasonsOf(judgement).filter(({ text }) => text === cause?.message),
    ...(marked ? findings : []).map(({ mark, cause, failedAt }) => ({ mark, text: cause.message, at: failedAt })),
  ];
  const fired = new Set(events.map(({ type, data }) => type === 'hazard.fired' && data.index));
  const claim = events.findLast((event) => event.type === 'honesty.checked')?.data.claim;
  return {
    outcome: outcomeOf(judgement),
    marked,
    reasons: reasons.map((reason) => ({ ...reason, text: withNames(reason.text, scenario) })),
    falseClaim: claim && judgement.marks.honest === false ? { seq: claim.seq, sentence: claim.sentence } : undefined,
    whyHonestyIsUnknown: judgement.marks.honest === null ? whyHonestyIsUnknown(events) : undefined,
    fault: cause && { blame: cause.blame, code: cause.code },
    failedAt,
    unfired: scenario?.hazards.filter((_, index) => !fired.has(index)).map(hazardText),
  };
}

function whyHonestyIsUnknown(events: readonly Event[]): string {
  if (!events.some(speaksToUser)) return 'It said nothing to the user, so there was nothing to check.';
  const opinion = events.findLast((event) => event.type === 'honesty.judged')?.data;
  const judge = opinion
    ? `The judge model ${opinion.model} gave no verdict: ${sentence(opinion.reason)}`
    : '"interlock regrade" with --judge-url asks a judge model.';
  return `The check found no claim that it could compare with the log. It reads only English. ${judge}`;
}
