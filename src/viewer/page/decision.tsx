import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../events/errors.ts';
import type { DecisionResult } from '../../guard/decision.ts';
import type { ScopeField } from '../../reports/scope.ts';
import { visible } from '../../reports/text.ts';
import { addressOf } from '../address.ts';
import type { InboxChoice, InboxItem } from '../inbox.ts';
import { request } from './documents.ts';
import { GoLive } from './go-live.tsx';
import { Value } from './parts.tsx';
import { linkTo } from './route.ts';

export const STATES: Record<string, string> = {
  pending: '○ pending',
  granted: '✓ granted',
  unknown: '? outcome unknown',
  checking: '… checking the tool',
  question: '? go live',
  gone: '– finished',
};

const CHOICES: Record<string, [verb: InboxChoice['verb'], label: string, done: string][]> = {
  pending: [
    ['grant', 'Grant', 'Granted.'],
    ['reject', 'Reject', 'Rejected.'],
  ],
  granted: [['revoke', 'Revoke', 'Revoked.']],
  unknown: [
    ['applied', 'It landed', 'Resolved as applied.'],
    ['not-applied', 'It did not land', 'Resolved as not applied. Another attempt needs a new approval.'],
  ],
};

/** Buttons are disabled this long after a change, since so early a click was meant for what was shown before. */
const ARM_MS = 600;

/** A line that wraps goes on indented, so that a padded text cannot pass for a line of ours. */
const HANGING = { paddingLeft: '8ch', textIndent: '-8ch' };

export function timeLeft(expiresAt: number): string {
  const seconds = Math.max(0, Math.floor((expiresAt - Date.now()) / 1000));
  return `${seconds < 120 ? `${seconds} s` : seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`} left`;
}

export function Decision({ item, by }: { item: InboxItem; by: string }) {
  const { id, tool, conversation, state, fields, details, rules, time, expiresAt, dryRun, question } = item;
  const [reason, setReason] = useState('');
  const [answer, setAnswer] = useState<string>();
  const [armedFor, arm] = useState<string>();
  const shown = JSON.stringify(item);
  useEffect(() => {
    const timer = setTimeout(() => arm(shown), ARM_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  async function decide(choice: Omit<InboxChoice, 'id'>, done: string) {
    arm(undefined);
    const body = JSON.stringify({ ...choice, id, reason: reason || undefined } satisfies InboxChoice);
    const decided = await request<DecisionResult>(addressOf('decide'), { method: 'POST', body }).catch((error) => ({
      ok: false,
      message: messageOf(error),
    }));
    setAnswer(decided?.ok ? `✓ ${done}` : `✕ ${decided?.message}`);
    if (decided?.ok) setReason('');
    else arm(shown);
  }

  return (
    <section class="decision" aria-label="Decision">
      <div class="heading">
        <h1>{visible(tool)}</h1>
        <span class={state}>{STATES[state]}</span>
        {dryRun && <span class="tag">dry run: nothing will be sent</span>}
      </div>
      <p class="soft">
        {visible(id)} on <a href={linkTo({ conversation })}>{visible(conversation)}</a>
        {state !== 'gone' && time && (expiresAt ? ` · expires ${time}, ${timeLeft(expiresAt)}` : ` · started ${time}`)}
      </p>
      {question?.texts.map((text) => (
        <p key={text}>{text}</p>
      ))}
      <Fields fields={fields} />
      {rules?.map(({ text, tone }) => (
        <p key={text} class={tone === 'warning' ? 'notice' : 'soft'}>
          {text}
        </p>
      ))}
      <pre>
        {details?.split('\n').map((line, index) => (
          <div key={index} class="value" style={HANGING}>
            {line}
          </div>
        ))}
      </pre>
      {state === 'unknown' && (
        <p class="notice">This write may have landed. Look at the service, then say what you found.</p>
      )}
      {state === 'gone' ? (
        <p class="soft">This no longer waits for a decision. Its conversation shows what became of it.</p>
      ) : (
        <div class="actions">
          {question && <GoLive sends={question.sends} disabled={armedFor !== shown} decide={decide} />}
          <input
            hidden={!CHOICES[state]}
            aria-label="Reason"
            placeholder="Reason, if you like: it is recorded, and the model may see it"
            maxLength={10_000}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          {CHOICES[state]?.map(([verb, label, done]) => (
            <button key={verb} type="button" disabled={armedFor !== shown} onClick={() => decide({ verb }, done)}>
              {label}
            </button>
          ))}
          <span class="soft">as {visible(by)}</span>
        </div>
      )}
      <p role="status">{answer && visible(answer)}</p>
    </section>
  );
}

const Fields = ({ fields }: { fields: ScopeField[] }) => (
  <table class="scope">
    <tbody>
      {fields.map((field) => (
        <tr key={field.path}>
          <th>{field.path}</th>
          <td>
            <Value field={field} />
          </td>
        </tr>
      ))}
    </tbody>
  </table>
);
