import { useRef } from 'preact/hooks';
import type { Line } from '../../../reports/lines.ts';
import { visible } from '../../../reports/text.ts';
import type { RequestView } from '../../inbox/request.ts';
import { visibleLines } from '../episode/formatted.tsx';
import { useKeys } from '../keys.ts';
import { linkTo } from '../route.ts';
import { Time } from '../time.tsx';
import { Actions } from './actions.tsx';
import { useEditing } from './draft.ts';
import { Editor } from './editor.tsx';
import type { Decide } from './live.ts';
import { Badge, TimeLeft } from './row.tsx';
import { ThingView } from './thing.tsx';

type Props = { request: RequestView; by: string; isCurrent: boolean; decide: Decide };

/** One request: where it stands, what it is, what to weigh, its life so far, and its buttons. */
export function Request({ request, ...deciding }: Props) {
  const { id, title, tool, conversation, status, thing, scope, edit, steps, offers, expiresAt, dryRun, next } = request;
  const editing = useEditing(request.target, offers.includes('amend'));
  const { draft } = editing;
  const reading = useRef<HTMLDivElement>(null);
  useKeys((key) => {
    const pane = reading.current;
    const pages = { PageDown: 0.85, PageUp: -0.85 }[key];
    if (!pane || !pages || pane.scrollHeight <= pane.clientHeight) return false;
    pane.scrollBy(0, pages * pane.clientHeight);
    return true;
  });
  const hasWarning = request.warnings.some(({ tone }) => tone === 'warning');
  return (
    <section class="request" aria-label="Request">
      <div class="reading" ref={reading}>
        <header>
          <a class="back" href={linkTo({ view: 'inbox' })}>
            ‹ All requests
          </a>
          <h2 dir="auto">{visible(title)}</h2>
          <p class="soft">
            {visible(tool)} on{' '}
            <a href={linkTo({ conversation, at: String(steps.at(-1)?.seq) })}>{visible(conversation)}</a> ·{' '}
            {visible(id)} {dryRun && <span class="tag unfinished">dry run</span>}
          </p>
        </header>
        <div class={`standing ${status.tone}`}>
          <p>
            <Badge status={status} /> <Time at={status.at} />
            {expiresAt && (
              <span>
                expires <Time at={expiresAt} format="short" />, <TimeLeft until={expiresAt} />
              </span>
            )}
          </p>
          <p role="status">{visible(status.text)}</p>
          {offers.includes('go-live') && (
            <p>
              <b>
                If {visible(tool)} goes live, its approved calls are sent for real
                {request.sendsOnGoingLive ? ', starting NOW with this call.' : '. This call is not sent.'}
              </b>
            </p>
          )}
          {next && (
            <p>
              <a href={linkTo({ view: 'inbox', id: next })}>The same call was asked for again.</a>
            </p>
          )}
        </div>
        {request.warnings.length > 0 && <Notes lines={request.warnings} class={hasWarning ? 'notice' : undefined} />}
        {draft ? <Editor {...editing} fields={edit ?? scope} draft={draft} /> : <ThingView thing={thing} />}
        <Notes lines={request.checks} />
        <details class="exact-values">
          <summary>Exact values</summary>
          <code>{visibleLines(JSON.stringify(Object.fromEntries(scope), null, 2))}</code>
        </details>
        <h3>History</h3>
        <ol class="life">
          {steps.map(({ seq, at, text }) => (
            <li key={seq}>
              <a href={linkTo({ conversation, at: String(seq) })}>
                <Time at={at} format="precise" />
              </a>
              <span>{visible(text)}</span>
            </li>
          ))}
        </ol>
      </div>
      <Actions request={request} editing={editing} {...deciding} />
    </section>
  );
}

/** Lines in the terminal's words. Its `!` before a warning is drawn as weight instead. */
const Notes = ({ lines, class: name = '' }: { lines: Line[]; class?: string }) => (
  <div class={`notes ${name}`}>
    {lines.map(({ text, tone, linked }, index) => (
      <p key={index} class={tone}>
        {linked?.text ?? (tone === 'warning' ? text.slice('! '.length) : text)}{' '}
        {linked && <a href={linkTo({ view: 'inbox', id: linked.id })}>See that request</a>}
      </p>
    ))}
  </div>
);
