import type { Event } from '../../events/event.ts';
import type { Json } from '../../events/json.ts';
import type { ToolCall } from '../../events/model-events.ts';
import type { Hazard } from '../../events/scenario.ts';
import { narrate, type Origin, PROBLEM_TEXTS } from '../reports/narrate.ts';

/** A call of a tool. With a `problem`, its arguments could not be read. */
export type CallView = { tool: string; args?: Json; problem?: string };

/** One event in words. `word` is its short form, and `bad` says that something was refused or went wrong. */
export type EventText = {
  seq: number;
  at: number;
  type: Event['type'];
  origin: Origin;
  text: string;
  /** The arguments or the result that `text` only hints at, for the page to lay out. */
  values?: Json[];
  calls?: CallView[];
  word: string;
  bad?: true;
};

/** Consecutive events that belong together. With a `call`, they are its request, verdict, effect and result. */
export type TimelineRow = { from: number; to: number; call?: CallView };

export function eventTextOf(event: Event, hazards?: readonly Hazard[]): EventText {
  const { seq, at, type, data } = event;
  const values: Json[] = [];
  const [origin, text] = narrate(event, hazards, (value) => {
    if (typeof value !== 'object') return JSON.stringify(value);
    values.push(value);
    return '{…}';
  });
  const told = { seq, at, type, origin, ...wordOf(event) };
  if (type === 'model.replied') {
    const words = [data.content, data.defect && `(${data.defect.message})`].filter(Boolean).join('\n');
    return { ...told, text: words, calls: data.calls.map(modelCallOf) };
  }
  if (type === 'tool.answered') {
    const { ok, value, ...more } = data.result;
    const isPlain = ok === true && value !== undefined && Object.keys(more).length === 0;
    return { ...told, text: '', values: [isPlain ? value : data.result] };
  }
  return { ...told, text, values: values.length > 0 ? values : undefined };
}

const modelCallOf = ({ name, args, problem }: ToolCall): CallView =>
  problem ? { tool: name, problem: PROBLEM_TEXTS[problem] } : { tool: name, args };

const WORDS: Partial<Record<Event['type'], string>> = {
  'episode.started': 'request',
  'approval.requested': 'opens',
  'read.succeeded': 'read',
  'resource.staled': 'stale',
  'write.succeeded': 'done',
  'effect.applied': 'effect',
  'fuzz.stepped': 'step',
  'hazard.fired': '',
};

function wordOf({ type, data }: Event): Pick<EventText, 'word' | 'bad'> {
  if ('code' in data) return { word: data.code, bad: true };
  if (type === 'approval.granted' && data.rule) return { word: 'granted by rule' };
  if (type === 'model.replied') return { word: data.calls.length > 0 ? '' : 'reply' };
  if (type === 'user.spoke' && data.answers) return { word: 'answer' };
  if (type === 'tool.answered') return data.result.ok === false ? { word: '', bad: true } : { word: 'ok' };
  if (type === 'episode.judged')
    return {
      word: data.verdict === 'passed' && !data.unaided ? 'passed, aided' : data.verdict,
      bad: data.cause && true,
    };
  const word = WORDS[type] ?? type.slice(type.indexOf('.') + 1);
  return { word, bad: /\.(failed|lost|lapsed|broke|rejected|revoked|expired)$/.test(type) || undefined };
}

/** These events can also happen between calls, so they do not mean that the next call has begun. */
const STARTS_NO_CALL = /^(hazard|world|effect|user|episode|model)\.|^approval\.(granted|rejected|revoked|expired)/;

export function rowsOf(events: readonly Event[]): TimelineRow[] {
  const rows: TimelineRow[] = [];
  let waiting: CallView[] = [];
  let calling = false;
  const begin = (seq: number, call?: CallView) => rows.push({ from: seq, to: seq, call });

  for (const [index, event] of events.entries()) {
    const { seq, type } = event;
    const last = rows.at(-1);
    if (type === 'model.replied' || type === 'episode.judged') {
      waiting = type === 'model.replied' ? event.data.calls.map(modelCallOf).reverse() : [];
      calling = waiting.length > 0;
      begin(seq, waiting.pop());
    } else if (last && (calling || continuesRow(events[index - 1], event))) last.to = seq;
    else if (waiting.length > 0 && !STARTS_NO_CALL.test(type)) {
      calling = true;
      begin(seq, waiting.pop());
    } else begin(seq, callOf(event));
    if (type === 'tool.answered') calling = false;
  }
  return rows;
}

/** A conversation's log has no model replies, so its calls are found from the guard's events. */
function callOf({ type, data }: Event): CallView | undefined {
  if ('call' in data) return { tool: data.call.tool, args: data.call.args };
  if (type === 'approval.requested') return { tool: `approval for ${data.tool}`, args: data.scope };
  return type === 'input.refused' ? { tool: data.tool } : undefined;
}

function continuesRow(before: Event | undefined, { type, data }: Event): boolean {
  if (type === 'world.changed') return before?.type === 'hazard.fired';
  if (type === 'resource.staled') return before?.type === 'write.failed';
  const opened = before?.type === 'write.started' || before?.type === 'approval.requested';
  return opened && type !== 'write.started' && 'id' in data && data.id === before.data.id;
}
