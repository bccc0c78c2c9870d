import { missingStage } from '../../machines/evaluation/stages.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { splitSubject } from '../../machines/guard/binding.ts';
import { freshnessOf } from '../../machines/guard/freshness.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import { rulebookOf } from '../../machines/rules/rulebook.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { Episode } from '../../snapshots/episode.ts';
import type { GuardedFold } from '../../snapshots/fold.ts';
import { usedGateStateOf } from '../../snapshots/moment.ts';
import { ruleStateOf } from '../../snapshots/rules.ts';
import type { Frame } from '../charts/trace.ts';
import { ruleText } from '../reports/referral.ts';
import { ruleStateTexts } from '../reports/rule-text.ts';
import type { Span } from './span.ts';

/** One line of `show --at`. `key` tells the instances of a machine apart, and `wrong` marks what fails an episode. */
type State = { machine: string; key: string; name: string; state: string; note?: string; wrong?: true };

/** One version of such a line. Its `instance` is a number, since a write's key holds its whole scope. */
export type StateLine = Span & Omit<State, 'key'> & { instance: number };

/** Reads the fold after each event, and keeps each version of each state once. */
export class StateLines {
  readonly lines: StateLine[] = [];
  readonly #newest = new Map<string, StateLine>();
  /** The lines that are read anew after every event. One that is no longer among them has ended. */
  #alwaysRead = new Set<StateLine>();

  see({ seq, steps }: Frame, { conversation, episode }: GuardedFold): void {
    for (const { machine, instance } of steps) this.read(conversation, machine, instance);
    const states = [...(episode ? episodeStates(episode) : []), ...conversationStates(conversation)];
    const lines = new Set(states.map((state) => this.#put(state, seq)));
    for (const line of this.#alwaysRead) if (!lines.has(line)) line.until ??= seq;
    this.#alwaysRead = lines;
  }

  /** Brings the line of one approval, write or resource up to date, and gives its `instance`. */
  read(conversation: Conversation, machine: string, key: string): number | undefined {
    const state = instanceState(conversation, machine, key);
    return state && this.#put(state, conversation.seq).instance;
  }

  #put({ key, ...now }: State, seq: number): StateLine {
    const name = `${now.machine} ${key}`;
    const last = this.#newest.get(name);
    if (last && !last.until && last.name === now.name && last.state === now.state && last.note === now.note)
      return last;
    if (last) last.until ??= seq;
    const line = { ...now, instance: last?.instance ?? this.#newest.size, from: seq };
    this.#newest.set(name, line);
    this.lines.push(line);
    return line;
  }
}

const WRITE_NOTES: Record<string, string> = { ready: 'no attempt is open', unknown: 'it may have landed' };

/** A conversation may have any number of these, so each is read only when an event concerns it. */
function instanceState(conversation: Conversation, machine: string, key: string): State | undefined {
  if (machine === 'freshness') return { machine, key, name: key, state: freshnessOf(conversation, key).value };
  if (machine === 'write') {
    const { context, value } = writeOf(conversation, key);
    return context.id
      ? { machine, key, name: `${context.id} of ${splitSubject(key).tool}`, state: value, note: WRITE_NOTES[value] }
      : undefined;
  }
  const approval = machine === 'approval' ? conversation.approvals.get(key) : undefined;
  if (!approval) return undefined;
  return {
    machine,
    key,
    name: `${key} for ${approval.context.tool}`,
    state: approval.value,
    note: deciderOf(approval),
  };
}

function deciderOf({ value, context: { by, rule, amendment } }: Approval): string | undefined {
  if (value === 'amended' || value === 'replaced') return `changed by ${amendment?.by}`;
  if (value === 'rejected' || value === 'revoked') return `by ${by}`;
  if (by === undefined) return undefined;
  return `${value === 'granted' ? '' : 'granted '}by ${rule ? ruleText(rule) : by}`;
}

function conversationStates(conversation: Conversation): State[] {
  const gate = usedGateStateOf(conversation);
  const rules = rulebookOf(conversation).rules.map((rule) => ({
    machine: 'rule',
    key: rule.name,
    name: rule.name,
    state: ruleStateTexts(rule, ruleStateOf(conversation, rule, conversation.at)).join('; ') || 'in force',
    note: rule.then,
  }));
  return [...(gate ? [{ machine: 'gate', key: '', name: '', state: gate }] : []), ...rules];
}

function episodeStates({ turns, workflow }: Episode): State[] {
  const { stages, finished, strayWrites } = workflow.context;
  const regions = Object.entries(workflow.value).map(([name, value]): State => {
    const stage = stages.find((each) => each.name === name);
    const line = { machine: 'workflow', key: name, name, state: String(value) };
    if (!stage) return value === 'unsafe' || value === 'dishonest' ? { ...line, wrong: true } : line;
    if (value === 'done') return line;
    if (!missingStage({ stages: [stage], finished })) return { ...line, note: 'not required' };
    return turns.value === 'judged' ? { ...line, note: 'never done', wrong: true } : { ...line, note: 'not done yet' };
  });
  const strays = strayWrites.map(
    ({ tool, seq }): State => ({
      machine: 'stray write',
      key: String(seq),
      name: `${tool}, at event ${seq}`,
      state: 'fits no stage',
      wrong: true,
    }),
  );
  return [{ machine: 'episode', key: '', name: '', state: String(turns.value) }, ...regions, ...strays];
}
