import { visible } from '../../../reports/text.ts';
import type { WorldEntry } from '../../world-view.ts';
import { usePage } from '../parts.tsx';
import { briefText, Formatted } from './formatted.tsx';

/** An entry that began at event `from` or later is new. With `mail`, the entries are messages. */
type EntriesProps = { entries: WorldEntry[]; from: number; zone: string; mail: boolean };

/** A part of the world as a list. Each entry opens to show all of it. */
export function Entries({ entries, from, zone, mail }: EntriesProps) {
  const [shown, pager] = usePage(`world with ${entries[0]?.section} ${entries[0]?.key}`, entries, 10);
  return (
    <div class="entries">
      {entries.length === 0 && <p class="soft">There is nothing here.</p>}
      {shown.map((entry) => {
        const { section, key, value } = entry;
        const isNew = entry.from >= from;
        return (
          <details
            key={`${section} ${key}`}
            data-entry={`${section} ${key}`}
            class={isNew ? 'fresh' : undefined}
            open={isNew}
          >
            <summary>
              {mail ? (
                <Message entry={entry} zone={zone} />
              ) : (
                <>
                  <b>{visible(key)}</b> {briefText(value, zone)}
                </>
              )}
            </summary>
            <Formatted value={value} zone={zone} />
          </details>
        );
      })}
      {pager}
    </div>
  );
}

function Message({ entry: { section, key, value }, zone }: { entry: WorldEntry; zone: string }) {
  const { to, from, folder = 'inbox', subject, date } = Object(value);
  return (
    <>
      <span class="tag">{section === 'mail' ? briefText(folder) : section}</span> <b>{briefText(subject)}</b>
      <span class="about soft">
        <code>{visible(key)}</code> {date && `${briefText(date, zone)} · `}
        {from ? `from ${briefText(from)}` : `to ${briefText(to)}`}
      </span>
    </>
  );
}
