import { useState } from 'preact/hooks';
import { groupBy } from '../../../events/group.ts';
import type { Json } from '../../../events/json.ts';
import { visible } from '../../reports/text.ts';
import type { AttemptView } from '../attempts.ts';
import type { EpisodeView } from '../library.ts';
import type { WorldEntry } from '../world-view.ts';
import { Calendar } from './calendar.tsx';
import { usePage } from './parts.tsx';
import { textOf } from './value-text.ts';

type WorldProps = { world: NonNullable<EpisodeView['world']>; at: number; from: number; attempt?: AttemptView };

const TABS: Record<string, string[]> = {
  Calendar: ['calendar', 'proposals'],
  Mailbox: ['sent', 'drafts', 'mail'],
  Contacts: ['contacts'],
  Schedules: ['schedules'],
};
/** These fields of the assistant's state get no tab. Any other field gets one of its own. */
const IN_NO_TAB = ['owner', 'setting', 'folders'];
const MAX_CHANGES = 8;

/** The world at the cursor, and what the current timeline row has changed so far. */
export function World({ world, at, from, attempt }: WorldProps) {
  const [chosen, choose] = useState<{ tab: string; from: number }>();
  const { entries, isAssistant } = world;
  const present = entries.filter((entry) => entry.from <= at && at < (entry.until ?? Number.POSITIVE_INFINITY));
  const fresh = present.filter((entry) => entry.from >= from);
  const ended = entries.filter((entry) => entry.from < from && from <= (entry.until ?? 0) && (entry.until ?? 0) <= at);
  const changes = [...groupBy([...ended, ...fresh], ({ section, key }) => `${section} ${key}`)];

  const placed = isAssistant ? [...IN_NO_TAB, ...Object.values(TABS).flat()] : [];
  const others = entries.filter(({ section }) => !placed.includes(section)).map(({ section }) => [section, [section]]);
  const tabs: typeof TABS = { ...(isAssistant && TABS), ...Object.fromEntries(others) };
  const names = Object.keys(tabs);
  const tabOf = (entry?: WorldEntry) => names.find((name) => entry && tabs[name]?.includes(entry.section));
  const byTool =
    isAssistant && attempt
      ? names.find((name) => name.toLowerCase().startsWith(attempt.tool.split('_')[0] ?? ''))
      : undefined;
  const suggested = tabOf(fresh[0] ?? ended[0]) ?? byTool;
  // The user's tab stays selected until the cursor moves to a row that changes something on another tab.
  const tab =
    (chosen?.from === from ? chosen.tab : (suggested ?? chosen?.tab)) ??
    tabOf(present.findLast((entry) => entry.from > 0)) ??
    names[0] ??
    '';
  const shown = (tabs[tab] ?? []).flatMap((name) => present.filter(({ section }) => section === name));
  return (
    <section aria-label="World">
      <div class="heading">
        <h2>World</h2>
        <span class="group">
          {names.map((name) => (
            <button key={name} type="button" aria-pressed={name === tab} onClick={() => choose({ tab: name, from })}>
              {visible(name)}
            </button>
          ))}
        </span>
      </div>
      <div class="changes">
        {changes.length === 0 && <p class="soft">Up to here in this step, nothing changed.</p>}
        {changes.slice(0, MAX_CHANGES).map(([name, [one, next]]) => (
          <p key={name}>
            <b>{next ? '± changed' : one.from >= from ? '+ added' : '− removed'}</b> {visible(name)}:{' '}
            {next ? difference(one.value, next.value) : brief(one.value, isAssistant)}
          </p>
        ))}
        {changes.length > MAX_CHANGES && <p class="soft">and {changes.length - MAX_CHANGES} more</p>}
      </div>
      {isAssistant && tab === 'Calendar' ? (
        <Calendar key={from} entries={shown} from={from} attempt={attempt} world={world} />
      ) : (
        <Entries
          key={tab}
          entries={[...shown.filter((entry) => entry.from > 0).reverse(), ...shown.filter((entry) => entry.from === 0)]}
          from={from}
          mail={isAssistant && tab === 'Mailbox'}
        />
      )}
    </section>
  );
}

const brief = (value: Json, named: boolean) =>
  textOf((named && (Object(value).title ?? Object(value).subject)) || value);

function difference(before: Json, after: Json): string {
  if (typeof before !== 'object' || typeof after !== 'object') return `${textOf(before)} → ${textOf(after)}`;
  const [a, b] = [Object(before), Object(after)];
  return Object.keys({ ...a, ...b })
    .filter((field) => JSON.stringify(a[field]) !== JSON.stringify(b[field]))
    .map((field) => `${visible(field)} ${textOf(a[field]) || 'none'} → ${textOf(b[field]) || 'none'}`)
    .join(', ');
}

const addressList = (addresses: Json) => [addresses].flat().map(textOf).join(', ');

function Entries({ entries, from, mail }: { entries: WorldEntry[]; from: number; mail: boolean }) {
  const [shown, pager] = usePage('world', entries, 10);
  return (
    <div class="entries">
      {entries.length === 0 && <p class="soft">There is nothing here.</p>}
      {shown.map((entry) => {
        const fresh = entry.from >= from;
        const { to, cc = [], from: sender, folder = 'inbox', subject, body } = Object(entry.value);
        return mail ? (
          <details key={`${entry.section} ${entry.key}`} class={fresh ? 'fresh' : undefined} open={fresh}>
            <summary>
              <span class="tag">
                {fresh && '+ '}
                {entry.section === 'mail' ? textOf(folder) : entry.section}
              </span>{' '}
              <b>{textOf(subject)}</b>{' '}
              <span class="soft">
                {sender ? `from ${textOf(sender)}` : `to ${addressList(to)}`}
                {cc.length > 0 && `, cc ${addressList(cc)}`}
              </span>
            </summary>
            <p>{String(body).split('\n').map(visible).join('\n')}</p>
          </details>
        ) : (
          <p key={entry.key} class={fresh ? 'fresh' : undefined}>
            <b>
              {fresh && '+ '}
              {visible(entry.key)}
            </b>{' '}
            <span class="value">{textOf(entry.value)}</span>
          </p>
        );
      })}
      {pager}
    </div>
  );
}
