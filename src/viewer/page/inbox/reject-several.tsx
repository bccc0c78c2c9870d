import { useState } from 'preact/hooks';
import { counted, visible } from '../../../reports/text.ts';
import { type Decide, post } from './live.ts';

/** There is no such button for granting, since each grant needs a look at its request. */
export function RejectSeveral({ ids, decide }: { ids: string[]; decide: Decide }) {
  const [reason, setReason] = useState('');
  const [problems, setProblems] = useState<string[]>([]);
  const [isSending, setSending] = useState(false);

  async function reject(event: Event) {
    event.preventDefault();
    setSending(true);
    const found: string[] = [];
    for (const id of ids) {
      // Only the last one reloads the list.
      const answer = await (id === ids.at(-1) ? decide : post)({ verb: 'reject', id, reason: reason || undefined });
      if (!answer.ok) found.push(answer.message);
    }
    setProblems(found);
    setSending(false);
    setReason('');
  }

  if (ids.length + problems.length === 0) return null;
  return (
    <form class="several" onSubmit={reject}>
      {problems.length > 0 && (
        <p role="alert" class="notice alarm">
          {counted(problems.length, 'request')} could not be rejected. {visible(problems[0] ?? '')}{' '}
          <button type="button" class="small" onClick={() => setProblems([])}>
            Dismiss
          </button>
        </p>
      )}
      {ids.length > 0 && (
        <>
          <input
            aria-label="Reason for all selected"
            placeholder="Reason (optional)"
            maxLength={10_000}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          <button type="submit" disabled={isSending}>
            Reject {counted(ids.length, 'request')}
          </button>
        </>
      )}
    </form>
  );
}
