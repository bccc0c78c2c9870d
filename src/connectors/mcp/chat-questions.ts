import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import { msOfDuration } from '../../../events/duration.ts';
import type { Store } from '../../../events/stores/store.ts';
import { clip } from '../../../events/text.ts';
import type { ApprovalView } from '../../../snapshots/approvals.ts';
import { openApprover } from '../../guard/open-approver.ts';
import type { ConnectorEntry } from '../config.ts';
import { awaitGateQuestion, type ConnectorQuestion } from '../gate-question.ts';
import { choiceIn, type FormKind, formFor } from './chat-form.ts';

/** The plain text of a request with its scope and preview, and of the question whether a tool goes live. */
export type ChatWording = {
  request(approval: ApprovalView & { conversation: string }): string;
  gate(question: ConnectorQuestion): string;
};

/** Both kinds of question have the id of the call's approval. */
export type AskedInChat = { kind: FormKind; connector: string; id: string };
export type ChatQuestion = AskedInChat & { form: ElicitRequestFormParams };

export type ChatQuestions = {
  /** The kind of question that a waiting call hangs on, if it may be answered in the chat. */
  kindOf(id: string): Promise<FormKind | undefined>;
  /** The question itself. That of the gate is given once the rehearsal and the check are over. */
  questionOf(kind: FormKind, id: string): Promise<ChatQuestion | undefined>;
  /** Records the person's choice, and says what it means for the gate. The machines refuse a late choice. */
  record(asked: AskedInChat, answer: unknown): Promise<'question follows' | 'stays in dry run' | undefined>;
};

/** The questions of the connectors that have `approveInChat`, if there are any. */
export async function openChatQuestions(
  entries: ConnectorEntry[],
  store: Store,
  wording: ChatWording,
): Promise<ChatQuestions | undefined> {
  const people = new Map(entries.flatMap(({ name, settings: { approveInChat: by } }) => (by ? [[name, by]] : [])));
  if (people.size === 0) return undefined;
  const approver = await openApprover({ store, conversations: [...people.keys()] });
  const pending = async (id: string) => (await approver.pending()).find((each) => each.id === id);

  return {
    async kindOf(id) {
      if (await pending(id)) return 'request';
      return (await approver.gateQuestions()).some((each) => each.id === id) ? 'gate' : undefined;
    },

    async questionOf(kind, id) {
      const asking = (connector: string, text: string) => ({ kind, id, connector, form: formFor(kind, text) });
      if (kind === 'request') {
        const approval = await pending(id);
        return approval && asking(approval.conversation, wording.request(approval));
      }
      const question = await awaitGateQuestion(approver, id);
      return 'missing' in question ? undefined : asking(question.conversation, wording.gate(question));
    },

    async record({ kind, connector, id }, answer) {
      const choice = choiceIn(kind, answer);
      const by = people.get(connector);
      if (!choice || !by) return undefined;
      const { decision } = choice;
      const reason = choice.reason ? `In the chat: ${clip(choice.reason, 5000)}` : 'In the chat.';
      if (decision === 'grant') {
        const isDryRun = await approver.stayForQuestion(id);
        return (await approver.grant(id, { by, reason })).ok && isDryRun ? 'question follows' : undefined;
      }
      if (decision === 'no') return (await approver.stayInDryRun(id, { by })).ok ? 'stays in dry run' : undefined;
      if (decision === 'reject') await approver.reject(id, { by, reason });
      else await approver.goLive(id, { by, forMs: msOfDuration(decision), send: true });
      return undefined;
    },
  };
}
