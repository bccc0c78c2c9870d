import { useLayoutEffect, useState } from 'preact/hooks';
import { number, visible } from '../../../reports/text.ts';
import type { Row } from '../../inbox/row.ts';
import { useKeys } from '../keys.ts';
import { useKept } from '../place.ts';
import { linkTo, replaceRoute } from '../route.ts';
import { focusOn } from './actions.tsx';
import type { Decide } from './live.ts';
import { RejectSeveral } from './reject-several.tsx';
import { RowSummary } from './row.tsx';

const AT_ONCE = 100;
const MOST_EARLIER = 10;

/**
 * Nothing may move just before a click. So a new request joins the end, and a finished one keeps its line until it is
 * cleared. Only a write that may have landed goes to the top.
 */
export function useQueue(rows: Row[]) {
  const [seen, setSeen] = useKept('requests seen', new Set<string>());
  // This keeps the set from the first time that it is drawn.
  useLayoutEffect(() => setSeen(seen), []);
  for (const { id, isOpen } of rows) if (isOpen) seen.add(id);
  const byId = new Map(rows.map((row) => [row.id, row]));
  const isDoubtful = ({ status }: Row) => Number(status.stage === 'unknown');
  const queue = [...seen].flatMap((id) => byId.get(id) ?? []).sort((one, other) => isDoubtful(other) - isDoubtful(one));
  const earlier = rows.filter(({ id }) => !seen.has(id)).slice(0, MOST_EARLIER);
  const clear = () => setSeen(new Set(queue.flatMap(({ id, isOpen }) => (isOpen ? id : []))));
  return { queue, earlier, clear };
}

type Props = ReturnType<typeof useQueue> & { openId?: string; decide: Decide };

export function Queue({ queue, earlier, clear, openId, decide }: Props) {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [wanted, setWanted] = useKept('requests shown', AT_ONCE);
  const all = [...queue, ...earlier];
  const index = all.findIndex(({ id }) => id === openId);
  const shown = queue.slice(0, Math.max(wanted, index + 1));
  const pending = queue.flatMap((row) => row.pending ?? []);
  const chosen = pending.filter((id) => ticked.has(id));
  const tick = (id: string) =>
    setTicked(new Set(ticked.has(id) ? chosen.filter((each) => each !== id) : [...chosen, id]));

  const move = (row?: Row) => {
    if (row) replaceRoute({ view: 'inbox', id: row.id });
    return true;
  };
  useLayoutEffect(() => {
    const line = document.querySelector('.queue [aria-current=true]');
    line?.scrollIntoView({ block: 'nearest' });
    if (document.activeElement?.matches('.queue a')) focusOn('.queue [aria-current=true]');
  }, [openId]);
  useKeys((key) => {
    const isInList = document.activeElement?.matches('.queue *');
    if (key === 'j' || (key === 'ArrowDown' && isInList)) return move(all[index + 1]);
    if (key === 'k' || (key === 'ArrowUp' && isInList)) return move(all[index - 1]);
    if (key === 'n') return move([...all.slice(index + 1), ...all].find(({ status }) => status.waits));
    const current = all[index]?.pending;
    if (key === 'x' && current) tick(current);
    return key === 'x';
  });

  // The whole list is one stop of the Tab key.
  const stop = all[Math.max(0, index)]?.id;
  const line = (row: Row) => (
    <li key={row.id}>
      {row.pending ? (
        <label class="tick">
          <input
            type="checkbox"
            aria-label={`Select ${visible(row.title)}`}
            tabIndex={row.id === stop ? 0 : -1}
            checked={ticked.has(row.pending)}
            onChange={() => tick(row.pending ?? '')}
          />
        </label>
      ) : (
        <span class="tick" />
      )}
      <a
        href={linkTo({ view: 'inbox', id: row.id })}
        aria-current={row.id === openId}
        tabIndex={row.id === stop ? 0 : -1}
      >
        <RowSummary row={row} />
      </a>
    </li>
  );

  return (
    <>
      <div class="heading">
        <h1>Approvals</h1>
        <button
          type="button"
          disabled={pending.length === 0}
          onClick={() => setTicked(new Set(chosen.length === pending.length ? [] : pending))}
        >
          {chosen.length > 0 && chosen.length === pending.length ? 'Select none' : 'Select all'}
        </button>
        <button type="button" disabled={queue.every(({ isOpen }) => isOpen)} onClick={clear}>
          Clear finished
        </button>
      </div>
      <div class="queue">
        {queue.length === 0 && <p class="empty">Nothing waits for you. Requests appear here as they arrive.</p>}
        <ul aria-label="Requests">{shown.map(line)}</ul>
        {shown.length < queue.length && (
          <p class="more">
            <button type="button" onClick={() => setWanted(shown.length + AT_ONCE)}>
              Show more of {number(queue.length)}
            </button>
          </p>
        )}
        {earlier.length > 0 && (
          <>
            <h2>
              Earlier <a href={linkTo({ view: 'activity' })}>All activity</a>
            </h2>
            <ul aria-label="Earlier">{earlier.map(line)}</ul>
          </>
        )}
      </div>
      <RejectSeveral ids={chosen} decide={decide} />
    </>
  );
}
