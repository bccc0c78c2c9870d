import { useState } from 'preact/hooks';
import { messageOf } from '../../../../events/errors.ts';
import { visible } from '../../../reports/text.ts';
import type { Choice } from '../../inbox/decide.ts';
import type { RequestView, Verb } from '../../inbox/request.ts';
import { useKeys } from '../keys.ts';
import { type Draft, scopeText } from './editor.tsx';
import { HowLong, USUAL_LIVE_MS } from './how-long.tsx';
import { type Decide, useArmed } from './live.ts';

const LABELS: Record<Verb, string> = {
  grant: 'Grant',
  reject: 'Reject',
  amend: 'Edit',
  revoke: 'Revoke',
  reopen: 'Reopen',
  applied: 'It landed',
  'not-applied': 'It did not land',
  stay: 'Stay in dry run',
  'go-live': 'Go live',
};

const TAKES_REASON: Verb[] = ['reject', 'revoke', 'applied'];
const NO_CHANGES: Draft = { typed: new Map() };

export const focusOn = (selector: string): boolean => {
  const element = document.querySelector<HTMLElement>(selector);
  element?.focus();
  return element !== null;
};

type Props = {
  request: RequestView;
  by: string;
  /** False while the page cannot tell that what it shows is still true. */
  isCurrent: boolean;
  decide: Decide;
  draft?: Draft;
  setDraft(draft?: Draft): void;
};

/** The buttons of the request that is open. No single key decides: `g` and `r` only move the focus. */
export function Actions({ request, by, isCurrent, decide, draft, setDraft }: Props) {
  const { offers, target: id, scope, edit, status, warnings, sendsOnGoingLive } = request;
  const [reason, setReason] = useState('');
  const [forMs, setForMs] = useState(USUAL_LIVE_MS);
  const [isSending, setSending] = useState(false);
  const shown = JSON.stringify([id, offers, status.text, warnings, sendsOnGoingLive, !draft]);
  const [problem, setProblem] = useState<{ message: string; shown: string }>();
  const isReady = useArmed(shown) && isCurrent && !isSending;

  function choiceOf(verb: Verb): Choice {
    const about = { id, reason: reason || undefined };
    if (verb === 'go-live') return { id, verb, forMs, send: sendsOnGoingLive };
    if (verb !== 'amend') return { ...about, verb };
    const edited = scopeText(edit ?? scope, draft ?? NO_CHANGES);
    return edited === scopeText(scope, NO_CHANGES) ? { ...about, verb: 'grant' } : { ...about, verb, scope: edited };
  }

  async function choose(verb: Verb) {
    if (!isReady) return;
    setSending(true);
    const answer = await Promise.resolve(verb)
      .then((chosen) => decide(choiceOf(chosen)))
      .catch((error) => ({ ok: false as const, message: messageOf(error) }));
    setSending(false);
    setProblem(answer.ok ? undefined : { message: answer.message, shown });
    if (!answer.ok) return;
    setReason('');
    setDraft(undefined);
  }

  const startEditing = () => {
    setDraft(NO_CHANGES);
    requestAnimationFrame(() => focusOn('.editor :is(input, textarea)'));
  };
  useKeys((key) => {
    if (key === 'g') return focusOn('.actions .primary');
    if (key === 'r') return focusOn('.actions input');
    // Typing a sentence by mistake must not press the button that its "g" has reached.
    if (key === ' ') return document.activeElement?.matches('.actions .primary') ?? false;
    if (key !== 'e' || draft || !offers.includes('amend')) return false;
    startEditing();
    return true;
  });

  const button = (verb: Verb, label: string, act: () => void = () => choose(verb)) => (
    <button
      key={label}
      type="button"
      class={verb === 'grant' || verb === 'go-live' || (draft && verb === 'amend') ? 'primary' : undefined}
      aria-disabled={!isReady}
      onClick={act}
    >
      {label}
    </button>
  );
  const offered = (verb: Verb) => {
    if (verb === 'amend') return button(verb, LABELS[verb], startEditing);
    return button(verb, verb === 'go-live' && sendsOnGoingLive ? 'Go live and send' : LABELS[verb]);
  };

  if (offers.length === 0) return null;
  return (
    <footer class="actions">
      {problem?.shown === shown && (
        <p role="alert" class="notice alarm">
          {visible(problem.message)}
        </p>
      )}
      {offers.some((verb) => TAKES_REASON.includes(verb)) && (
        <input
          aria-label="Reason"
          dir="auto"
          placeholder="Reason (optional; the assistant may see it)"
          maxLength={10_000}
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
          onKeyDown={({ key, isComposing, currentTarget }) => {
            if (key === 'Enter' && !isComposing && !draft && offers.includes('reject')) void choose('reject');
            if (key === 'Escape') currentTarget.blur();
          }}
        />
      )}
      <span class="soft by">as {visible(by)}</span>
      {offers.includes('go-live') && <HowLong label="How long" ms={forMs} set={setForMs} />}
      {draft
        ? [button('reject', 'Cancel', () => setDraft(undefined)), button('amend', 'Grant as edited')]
        : offers.map(offered)}
    </footer>
  );
}
