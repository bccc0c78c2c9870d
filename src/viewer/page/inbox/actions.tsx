import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../events/errors.ts';
import { visible } from '../../../reports/text.ts';
import type { Choice } from '../../inbox/decide.ts';
import type { RequestView, Verb } from '../../inbox/request.ts';
import { useKeys } from '../keys.ts';
import { useKept } from '../place.ts';
import { checkOrder, type Editing, isSameScope, scopeText } from './draft.ts';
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
const UNCHANGED =
  'Nothing was decided, because this is the call as it was asked. To grant that, cancel the edit first.';

/** Gives whether it took the focus, which an element that is missing or hidden does not. */
export const focusOn = (selector: string): boolean => {
  const element = document.querySelector<HTMLElement>(selector);
  element?.focus();
  return element !== null && element === document.activeElement;
};

type Props = {
  request: RequestView;
  by: string;
  /** False while the page cannot tell that what it shows is still true. */
  isCurrent: boolean;
  decide: Decide;
  editing: Editing;
};

/** The buttons of the request that is open. No single key decides: `g` and `r` only move the focus. */
export function Actions({ request, by, isCurrent, decide, editing }: Props) {
  const { draft } = editing;
  const { offers, target: id, scope, edit, status, warnings, sendsOnGoingLive } = request;
  const [reason, setReason] = useKept(`reason for ${id}`, '');
  const [forMs, setForMs] = useState(USUAL_LIVE_MS);
  const [isSending, setSending] = useState(false);
  const shown = JSON.stringify([id, offers, status.text, warnings, sendsOnGoingLive, !draft]);
  const [problem, setProblem] = useState<{ message: string; shown: string }>();
  const isReady = useArmed(shown) && isCurrent && !isSending;

  function choiceOf(verb: Verb): Choice {
    const about = { id, reason: reason || undefined };
    if (verb === 'go-live') return { id, verb, forMs, send: sendsOnGoingLive };
    if (verb !== 'amend') return { ...about, verb };
    const edited = draft && scopeText(edit ?? scope, draft);
    if (edited === undefined || isSameScope(edited, scope)) throw new Error(UNCHANGED);
    checkOrder(edited, scope);
    return { ...about, verb, scope: edited };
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
    editing.discard();
  }

  // A form that was left open does not take the focus, or `j` and `k` would type into it.
  const wantsFocus = useRef(false);
  useLayoutEffect(() => {
    if (wantsFocus.current) focusOn('.editor :is(input, textarea)');
    wantsFocus.current = false;
  });
  const startEditing = () => {
    wantsFocus.current = true;
    editing.setOpen(true);
  };
  useKeys((key) => {
    if (key === 'g') return focusOn('.actions .primary');
    if (key === 'r') return focusOn('.several input') || focusOn('.actions input');
    if (key === 'Escape' && draft) {
      editing.setOpen(false);
      return true;
    }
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
      {draft ? [button('reject', 'Cancel', editing.discard), button('amend', 'Grant as edited')] : offers.map(offered)}
    </footer>
  );
}
