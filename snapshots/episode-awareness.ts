import type { Event } from '../events/event.ts';
import type { ToolCall } from '../events/model-events.ts';
import { bindingOf, subjectOf } from '../machines/guard/binding.ts';
import type { Conversation } from './conversation.ts';

/**
 * What the agent knew when it wrote its latest reply. Conduct is graded by this, so that nobody is blamed for news
 * that they could not have had.
 */
export type Awareness = {
  /** The last that it was shown about each subject: `done`, or a refusal's code. */
  shown: Map<string, string>;
  /** Results since that reply. It sees them before its next. */
  unread: { subject?: string; news: string; seq: number }[];
  /** The position of that reply, and how many hazards had fired by then. */
  repliedAt: number;
  hazardsFired: number;
  /** The request, and the user's later messages. */
  said: string;
  /** The positions at which it was last shown `stale_read`, and at which someone else last changed the world. */
  toldStaleAt: number;
  changedAt: number;
  /** The writes that have, or may have, taken effect. One that was ever in doubt stays `lost`. */
  outcomes: Map<string, 'succeeded' | 'lost'>;
  /** The calls of that reply that have no result yet, and the subject of the first of them. */
  calls: readonly ToolCall[];
  subject?: string;
};

export const firstAwareness = (request: string): Awareness => ({
  shown: new Map(),
  unread: [],
  repliedAt: 0,
  hazardsFired: 0,
  said: request,
  toldStaleAt: 0,
  changedAt: 0,
  outcomes: new Map(),
  calls: [],
});

export function applyToAwareness(aware: Awareness, event: Event, conversation: Conversation, fired: number): void {
  const { type, data, seq } = event;
  switch (type) {
    case 'model.replied':
      for (const { subject, news, seq } of aware.unread.splice(0)) {
        if (subject !== undefined) aware.shown.set(subject, news);
        if (news === 'stale_read') aware.toldStaleAt = seq;
      }
      aware.repliedAt = seq;
      aware.hazardsFired = fired;
      aware.calls = data.calls;
      break;
    case 'user.spoke':
      aware.said += `\n${data.text}`;
      break;
    case 'world.changed':
      aware.changedAt = seq;
      break;
    case 'write.started':
    case 'write.refused':
      aware.subject = subjectOf(bindingOf(data.call));
      break;
    case 'input.refused':
      aware.subject = data.request && subjectOf(bindingOf(data.request));
      break;
    case 'write.succeeded':
    case 'write.lost':
      aware.subject = conversation.subjects.get(data.id) ?? '';
      if (aware.outcomes.get(aware.subject) !== 'lost')
        aware.outcomes.set(aware.subject, type === 'write.lost' ? 'lost' : 'succeeded');
      break;
    case 'tool.finished':
      aware.subject = undefined;
      break;
    case 'tool.answered': {
      const { id, state } = Object(data.result.approval);
      const approval = conversation.approvals.get(id)?.context;
      const code = String(data.result.code ?? (approval ? `approval_${state}` : 'done'));
      const subject = approval ? subjectOf(approval) : aware.subject;
      aware.unread.push({ subject, news: code === 'already_done' ? 'done' : code, seq });
      aware.calls = aware.calls.slice(1);
      aware.subject = undefined;
    }
  }
}
