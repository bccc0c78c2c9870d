import type { ComponentChildren } from 'preact';
import type { AgentInfo } from '../../../events/model-events.ts';
import { intervalText } from '../../reports/results.ts';
import type { ScopeField } from '../../reports/scope.ts';
import type { Rate } from '../../reports/statistics.ts';
import { number, percent, visible } from '../../reports/text.ts';
import type { OutcomeName } from '../verdict-view.ts';
import { boot } from './documents.ts';
import { useKept } from './place.ts';
import { linkTo } from './route.ts';

// What several screens show.

export const Wait = ({ error }: { error?: string }) => (
  <p class="empty" role={error ? 'alert' : 'status'}>
    {error ? visible(error) : 'Loading…'}
  </p>
);

export const GLYPHS = { failed: '✕', errored: '!', aided: '◐', passed: '✓' };
export const outcomeText = (outcome: OutcomeName): string => (outcome === 'aided' ? 'passed, aided' : outcome);

export const Outcome = ({ of }: { of: OutcomeName }) => (
  <span class={`outcome ${of}`}>
    {GLYPHS[of]} {outcomeText(of)}
  </span>
);

export const Agent = ({ agent: { kind, name } }: { agent: AgentInfo }) => (
  <span class="agent">
    <span class={`tag ${kind}`}>{kind === 'scripted' ? 'scripted agent' : 'model'}</span> {visible(name)}
  </span>
);

/** How a run came from another, as a link to that one. An exported page does not hold it. */
export const Origin = ({ of: { run, text } }: { of: { run: string; text?: string } }) =>
  boot.documents ? <span>{text}</span> : <a href={linkTo({ run })}>{text}</a>;

export function Interval({ rate }: { rate: Rate }) {
  const [low = 0, high = 0] = rate.interval ?? [];
  if (rate.rate === null) return <span class="soft">none judged</span>;
  return (
    <span class="rate">
      <b>{percent(rate.rate)}</b>
      <span class="interval" aria-hidden="true">
        <i style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
        <b style={{ left: `${rate.rate * 100}%` }} />
      </span>
      <span class="soft">{intervalText(rate)}</span>
    </span>
  );
}

export const Value = ({ field: { time, lines } }: { field: ScopeField }) => (
  <>
    {time && <div>{time}</div>}
    <div class={time ? 'value soft' : 'value'}>{lines.join('\n')}</div>
  </>
);

/** A page of a long list, and the buttons that turn it. The list that is called `name` keeps its page. */
export function usePage<T>(name: string, items: readonly T[], size: number): [T[], ComponentChildren] {
  const [wanted, turn] = useKept(`page of ${name}`, 0);
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const page = Math.min(wanted, last);
  const shown = items.slice(page * size, (page + 1) * size);
  const pager = last > 0 && (
    <div class="pager">
      <span class="soft">
        {number(page * size + 1)} to {number(page * size + shown.length)} of {number(items.length)}
      </span>
      <button type="button" disabled={page === 0} onClick={() => turn(page - 1)}>
        Previous
      </button>
      <button type="button" disabled={page === last} onClick={() => turn(page + 1)}>
        Next
      </button>
    </div>
  );
  return [shown, pager];
}

export const Head = ({ columns }: { columns: string[] }) => (
  <thead>
    <tr>
      {columns.map((name) => (
        <th key={name} class={name.startsWith('#') ? 'count' : undefined}>
          {name.replace('#', '')}
        </th>
      ))}
    </tr>
  </thead>
);
