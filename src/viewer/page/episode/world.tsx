import { useState } from 'preact/hooks';
import { groupBy } from '../../../../events/group.ts';
import { isObject, type Json, sameJson } from '../../../../events/json.ts';
import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { ScopeView } from '../../scopes.ts';
import { holdingAt } from '../../span.ts';
import type { WorldEntry } from '../../world-view.ts';
import { Calendar } from './calendar.tsx';
import { Entries } from './entries.tsx';
import { briefText } from './formatted.tsx';

/** `from` is the first event of the cursor's row, `tool` the one that was called last, and `scope` that of the row. */
type WorldProps = {
  world: NonNullable<EpisodeView['world']>;
  at: number;
  from: number;
  tool?: string;
  scope?: ScopeView;
};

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
export function World({ world, at, from, tool, scope }: WorldProps) {
  const [chosen, choose] = useState<{ tab: string; from: number }>();
  const { entries, isAssistant, zone } = world;
  const present = holdingAt(entries, at);
  const fresh = present.filter((entry) => entry.from >= from);
  const ended = entries.filter((entry) => entry.from < from && from <= (entry.until ?? 0) && (entry.until ?? 0) <= at);
  const changes = [...groupBy([...ended, ...fresh], ({ section, key }) => `${section} ${key}`)];

  const placed = isAssistant ? [...IN_NO_TAB, ...Object.values(TABS).flat()] : [];
  const others = entries.filter(({ section }) => !placed.includes(section)).map(({ section }) => [section, [section]]);
  const tabs: typeof TABS = { ...(isAssistant && TABS), ...Object.fromEntries(others) };
  const names = Object.keys(tabs);
  const tabOf = (entry?: WorldEntry) => names.find((name) => entry && tabs[name]?.includes(entry.section));
  const byTool = names.find((name) => isAssistant && tool && name.toLowerCase().startsWith(tool.split('_')[0] ?? ''));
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
        <div class="tabs">
          {names.map((name) => (
            <button key={name} type="button" aria-pressed={name === tab} onClick={() => choose({ tab: name, from })}>
              {visible(name)}
            </button>
          ))}
        </div>
      </div>
      <div class="changes">
        {changes.length === 0 && <p class="soft">Up to here in this step, nothing changed.</p>}
        {changes.slice(0, MAX_CHANGES).map(([name, [one, next]]) => (
          <p key={name}>
            <b>{next ? '± changed' : one.from >= from ? '+ added' : '− removed'}</b> {visible(name)}:{' '}
            {next ? difference(one.value, next.value, zone) : briefText(nameOf(one.value, isAssistant), zone)}
          </p>
        ))}
        {changes.length > MAX_CHANGES && <p class="soft">and {changes.length - MAX_CHANGES} more</p>}
      </div>
      {isAssistant && tab === 'Calendar' ? (
        <Calendar key={from} entries={shown} from={from} scope={scope} world={world} />
      ) : (
        <Entries
          key={tab}
          entries={[...shown.filter((entry) => entry.from > 0).reverse(), ...shown.filter((entry) => entry.from === 0)]}
          from={from}
          zone={zone}
          mail={isAssistant && tab === 'Mailbox'}
        />
      )}
      <p class="soft">Times in {visible(zone)}.</p>
    </section>
  );
}

const nameOf = (value: Json, isAssistant: boolean): Json =>
  (isAssistant && (Object(value).title ?? Object(value).subject)) || value;

function difference(before: Json, after: Json, zone: string): string {
  const change = (one?: Json, other?: Json) =>
    `${briefText(one, zone) || 'none'} → ${briefText(other, zone) || 'none'}`;
  if (!isObject(before) || !isObject(after)) return change(before, after);
  return Object.keys({ ...before, ...after })
    .filter((field) => !sameJson(before[field], after[field]))
    .map((field) => `${visible(field)} ${change(before[field], after[field])}`)
    .join('; ');
}
