import { useEffect, useState } from 'preact/hooks';
import { visible } from '../../../reports/text.ts';
import type { Row } from '../../inbox/row.ts';
import type { Status } from '../../inbox/status.ts';
import { isInstant } from '../episode/formatted.tsx';
import { Time, timeText } from '../time.tsx';

export const Badge = ({ status: { tone, label } }: { status: Status }) => <span class={`badge ${tone}`}>{label}</span>;

export function TimeLeft({ until }: { until: number }) {
  const [, tick] = useState({});
  useEffect(() => {
    const timer = setInterval(() => tick({}), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((until - Date.now()) / 1000));
  const [count, unit] = seconds < 120 ? [seconds, 's'] : seconds < 7200 ? [seconds / 60, 'min'] : [seconds / 3600, 'h'];
  return <>{`${Math.floor(count)} ${unit} left`}</>;
}

/** Who or what a row is for. Its times are in the reader's zone. */
export function detailOf({ start, detail }: Row): string {
  const isDate = start && !start.includes('T');
  const when = start && timeText(isDate ? { at: start, format: 'day', zone: 'UTC' } : { at: start });
  const local = detail.replace(/\S+/g, (word) => (isInstant(word) ? timeText({ at: word }) : word));
  return visible([when, local].filter(Boolean).join(' '));
}

/** What a line of the inbox says. A write that went wrong gives its cause. */
export const RowSummary = ({ row }: { row: Row }) => (
  <>
    <b>
      <bdi>{visible(row.title)}</bdi>
    </b>
    <Badge status={row.status} />
    <span>{row.status.cause ? visible(row.status.cause) : detailOf(row)}</span>
    <span class="soft">
      {visible(row.conversation)} ·{' '}
      {row.expiresAt && row.pending ? <TimeLeft until={row.expiresAt} /> : <Time at={row.status.at} format="short" />}
    </span>
  </>
);

export const Damage = ({ messages }: { messages: string[] }) => (
  <>
    {messages.map((message) => (
      <p key={message} class="notice">
        A damaged conversation is left out. {visible(message)}
      </p>
    ))}
  </>
);

export const Stalled = ({ error }: { error?: string }) =>
  error ? (
    <p class="notice alarm stalled" role="alert">
      This page may be out of date. {visible(error)}
    </p>
  ) : null;
