import { groupBy } from '../../../../events/group.ts';
import { visible } from '../../../reports/text.ts';
import type { Shown } from '../../inbox/activity.ts';
import type { ActivityDocument } from '../../inbox/inbox.ts';
import type { Row } from '../../inbox/row.ts';
import { useKeys } from '../keys.ts';
import { Wait } from '../parts.tsx';
import { useKept, useKeptScroll, useTitle } from '../place.ts';
import { linkTo } from '../route.ts';
import { Time, timeText } from '../time.tsx';
import { focusOn } from './actions.tsx';
import { useLive } from './live.ts';
import { Badge, Damage, detailOf, Stalled } from './row.tsx';

const AT_ONCE = 100;

const SHOWN: Record<Shown | '', string> = {
  '': 'Reads and writes',
  writes: 'All writes',
  written: 'Written',
  open: 'Still open',
  trouble: 'Failed or unknown',
  stopped: 'Rejected, expired or refused',
  rehearsed: 'Dry runs',
  reads: 'Reads',
};

/** What the assistant did, by the reader's days, newest first. */
export function Activity() {
  const [query, setQuery] = useKept('query of activity', { search: '', conversation: '', shown: '', limit: AT_ONCE });
  const { data, error } = useLive<ActivityDocument>('activity', { ...query, limit: String(query.limit) });
  useTitle('Activity');
  useKeptScroll(`activity ${!!data}`);
  useKeys((key) => key === '/' && focusOn('.activity [type=search]'));
  if (!data) return <Wait error={error} />;

  const bound = (name: 'search' | 'conversation' | 'shown') => ({
    value: query[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setQuery({ ...query, limit: AT_ONCE, [name]: currentTarget.value }),
  });
  const days = groupBy(data.rows, ({ beganAt }) => timeText({ at: beganAt, format: 'day' }));
  const isNarrowed = query.search || query.conversation || query.shown;
  return (
    <main class="sheet activity">
      <h1>Activity</h1>
      <div class="filters">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search people, subjects, paths and reasons"
          {...bound('search')}
        />
        <select aria-label="Connector" {...bound('conversation')}>
          <option value="">All connectors</option>
          {data.conversations.map((name) => (
            <option key={name} value={name}>
              {visible(name)}
            </option>
          ))}
        </select>
        <select aria-label="Show" {...bound('shown')}>
          {Object.entries(SHOWN).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </div>
      <Stalled error={error} />
      <Damage messages={data.damaged} />
      {data.isPartial && <p role="status">Older events are still being read…</p>}
      {[...days].map(([day, rows]) => (
        <section key={day} aria-label={day}>
          <h2>{day}</h2>
          <ul>
            {rows.map((row) => (
              <Entry key={row.id} row={row} />
            ))}
          </ul>
        </section>
      ))}
      {days.size === 0 && !data.isPartial && (
        <p class="empty">{isNarrowed ? 'Nothing fits this search.' : 'The assistant has made no call yet.'}</p>
      )}
      {data.hasMore && (
        <p class="more">
          <button type="button" onClick={() => setQuery({ ...query, limit: query.limit + AT_ONCE })}>
            Show earlier
          </button>
        </p>
      )}
    </main>
  );
}

const Entry = ({ row }: { row: Row }) => (
  <li>
    <a class={row.status.stage} href={linkTo({ view: 'inbox', id: row.id })}>
      <Time at={row.beganAt} format="clock" />
      <span class="what">
        <b>
          <bdi>{visible(row.title)}</bdi>
        </b>{' '}
        <span class="soft">{detailOf(row)}</span>
        {row.status.cause && <span class="cause">{visible(row.status.cause)}</span>}
      </span>
      <span class="soft where">
        {visible(row.conversation)}
        {row.title !== row.tool && ` · ${visible(row.tool)}`}
      </span>
      <Badge status={row.status} />
    </a>
  </li>
);
