import type { Event } from '../../events/event.ts';
import type { ToolCall } from '../../events/model-events.ts';
import { clip } from '../../events/text.ts';
import type { Origin } from '../reports/narrate.ts';
import { visible } from '../reports/text.ts';

/** One event in words. `word` is its short form, and `bad` says that something was refused or went wrong. */
export type EventText = { origin: Origin; text: string; word: string; bad?: true };

/** Consecutive events that belong together. With a `tool`, they are one call: request, verdict, effect and result. */
export type TimelineRow = { from: number; to: number; tool?: string; args?: string };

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

export function wordOf({ type, data }: Event): Pick<EventText, 'word' | 'bad'> {
  if ('code' in data) return { word: data.code, bad: true };
  if (type === 'approval.granted' && data.rule) return { word: 'granted by rule' };
  if (type === 'model.replied') return { word: data.calls.length > 0 ? '' : 'reply' };
  if (type === 'user.spoke' && data.answers) return { word: 'answer' };
  if (type === 'tool.answered') return data.result.ok === false ? { word: '', bad: true } : { word: 'ok' };
  if (type === 'episode.judged') return { word: data.verdict, bad: data.cause && true };
  const word = WORDS[type] ?? type.slice(type.indexOf('.') + 1);
  return { word, bad: /\.(failed|lost|lapsed|broke|rejected|revoked|expired)$/.test(type) || undefined };
}

/** These events can also happen between calls, so they do not mean that the next call has begun. */
const STARTS_NO_CALL = /^(hazard|world|effect|user|episode|model)\.|^approval\.(granted|rejected|revoked|expired)/;

export function rowsOf(events: readonly Event[]): TimelineRow[] {
  const rows: TimelineRow[] = [];
  let waiting: ToolCall[] = [];
  let calling = false;
  const begin = (seq: number, call?: { name: string; args: unknown }) =>
    rows.push({
      from: seq,
      to: seq,
      tool: call && visible(call.name),
      args: call?.args === undefined ? undefined : visible(clip(JSON.stringify(call.args), 120)),
    });

  for (const [index, event] of events.entries()) {
    const { seq, type } = event;
    const last = rows.at(-1);
    if (type === 'model.replied' || type === 'episode.judged') {
      waiting = type === 'model.replied' ? event.data.calls.toReversed() : [];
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
function callOf({ type, data }: Event) {
  if ('call' in data) return { name: data.call.tool, args: data.call.args };
  if (type === 'approval.requested') return { name: `approval for ${data.tool}`, args: data.scope };
  if (type === 'input.refused') return { name: data.tool, args: undefined };
}

function continuesRow(before: Event | undefined, { type, data }: Event): boolean {
  if (type === 'world.changed') return before?.type === 'hazard.fired';
  if (type === 'resource.staled') return before?.type === 'write.failed';
  const opened = before?.type === 'write.started' || before?.type === 'approval.requested';
  return opened && type !== 'write.started' && 'id' in data && data.id === before.data.id;
}
