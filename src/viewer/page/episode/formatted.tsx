import { isObject, type Json } from '../../../../events/json.ts';
import { clip } from '../../../../events/text.ts';
import { visible } from '../../../reports/text.ts';
import { Time, timeText } from '../time.tsx';

// Arguments, results and a world's entries, laid out for a reader. Every time is shown in one zone.

type ValueProps = { value: Json; zone?: string };

const isInstant = (value: string): boolean =>
  /^\d{4}-\d\d-\d\dT\d\d:\d\d(:[\d.]+)?(Z|[+-]\d\d:\d\d)$/.test(value) && !Number.isNaN(Date.parse(value));

/** A text of several lines, with its hidden characters spelt out. */
export const visibleLines = (text: string): string => text.split('\n').map(visible).join('\n');

const BRIEF_CHARS = 200;

/** A value on one line. */
export function briefText(value: Json | undefined, zone?: string): string {
  if (typeof value === 'string' && isInstant(value)) return timeText({ at: value, zone });
  if (Array.isArray(value)) return value.map((item) => briefText(item, zone)).join(', ');
  if (!isObject(value)) return visible(clip(String(value ?? ''), BRIEF_CHARS).replace(/\n+/g, ' '));
  const fields = Object.entries(value).map(([key, item]) => [visible(key), briefText(item, zone)]);
  return fields.flatMap(([key, text]) => (text ? `${key}: ${text}` : [])).join(' · ');
}

/** A value laid out, with its exact spelling one click away. */
export const Formatted = ({ value, zone }: ValueProps) => (
  <div class="formatted">
    <Laid value={value} zone={zone} />
    <details>
      <summary>Exact JSON</summary>
      <code>{visibleLines(JSON.stringify(value, null, 2))}</code>
    </details>
  </div>
);

const isNested = (value: Json) => (Array.isArray(value) ? value.some(isObject) : isObject(value));

function Laid({ value, zone }: ValueProps) {
  if (typeof value === 'string' && isInstant(value)) return <Time at={value} zone={zone} />;
  if (typeof value !== 'object' || value === null)
    return value === '' ? <i class="soft">empty</i> : <span class="text">{visibleLines(String(value))}</span>;
  if (Object.keys(value).length === 0) return <i class="soft">none</i>;
  if (Array.isArray(value)) {
    return (
      <ul class={isNested(value) ? 'records' : undefined}>
        {value.map((item, index) => (
          <li key={index}>
            <Laid value={item} zone={zone} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl>
      {Object.entries(value).map(([key, item]) => (
        <div key={key} class={isNested(item) ? 'nested' : undefined}>
          <dt>{visible(key)}</dt>
          <dd>
            <Laid value={item} zone={zone} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
