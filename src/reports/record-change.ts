import { canonical, isObject, type Json, type JsonObject, keysOfBoth, sameJson } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import { atMost, indented, type Line, onSide, type Side } from './lines.ts';
import { briefLines, clockTime, fieldLines, fieldOf, fieldPath, literal, scopeFields } from './scope.ts';
import { visible } from './text.ts';
import { textChange } from './text-change.ts';

const MOST_UNCHANGED_FIELDS = 6;

/** Fields that tell which item of a list is which, so that an edited item is not shown as removed and added. */
const IDENTIFYING_FIELDS = ['id', 'uid', 'email', 'address', 'path', 'name'];

/** A change of a JSON value. `newTexts` are the texts whose new value the lines show, with their paths. */
type RecordChange = { lines: Line[]; inShort: string; newTexts: Map<string, string> };

/** One place in a record that differs. A side is left out where there is no value. */
type Difference = { path: string; before?: Json; after?: Json; list?: 'item' | 'order' };

/** The old and new value of each field that changes, after a reminder of the fields that do not. */
export function recordChange(before: Json | undefined, after: Json, zone?: string): RecordChange {
  const found = differences('', before === undefined && isRecord(after) ? {} : before, after);
  const kept =
    isRecord(before) && isRecord(after)
      ? Object.entries(before).filter(([key, value]) => sameJson(value, fieldOf(after, key)))
      : [];
  // The approver allows clashes by granting, so they are never shortened.
  const clashes = kept.filter(([key]) => key === 'clashes');
  const reminders = kept.filter((field) => !clashes.includes(field));
  const paths = new Set(found.map(({ path }) => path || 'the value'));
  return {
    lines: [
      ...atMost(MOST_UNCHANGED_FIELDS, onSide('kept', briefLines(reminders, zone)), 'unchanged field'),
      ...clashes.flatMap(([key, value]) => valueLines('kept', value, zone, key)),
      ...found.flatMap((difference) => differenceLines(difference, zone)),
    ],
    inShort: `changes ${clip([...paths].join(', '), 200)}`,
    newTexts: new Map(found.flatMap(({ path, after }) => (typeof after === 'string' ? [[after, path]] : []))),
  };
}

/** A whole value on one side, field by field. */
export function valueLines(side: Side, value: Json, zone?: string, path = ''): Line[] {
  const hasFields = typeof value === 'object' && value !== null && Object.keys(value).length > 0;
  return onSide(side, scopeFields(value, zone, path || (hasFields ? '' : 'value')).flatMap(fieldLines));
}

const isRecord = (value: Json | undefined): value is JsonObject => isObject(value);

function differences(path: string, before: Json | undefined, after: Json | undefined): Difference[] {
  if (before !== undefined && sameJson(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listDifferences(path, before, after);
  if (!isRecord(before) || !isRecord(after)) return [{ path, before, after }];
  return keysOfBoth(before, after).flatMap((key) =>
    differences(fieldPath(path, key), fieldOf(before, key), fieldOf(after, key)),
  );
}

/** Items are matched by identity and not by position, so that removing one guest is one difference. */
function listDifferences(path: string, before: Json[], after: Json[]): Difference[] {
  const [oldItems, newItems] = [byIdentity(before), byIdentity(after)];
  const found: Difference[] = [];
  for (const [key, { item, identity }] of oldItems) {
    const match = newItems.get(key);
    if (match) found.push(...differences(`${path}[${identity}]`, item, match.item));
    else found.push({ path, before: item, list: 'item' });
  }
  for (const [key, { item }] of newItems) if (!oldItems.has(key)) found.push({ path, after: item, list: 'item' });

  const oldOrder = [...oldItems.keys()].filter((key) => newItems.has(key));
  const newOrder = [...newItems.keys()].filter((key) => oldItems.has(key));
  return sameJson(oldOrder, newOrder) ? found : [...found, { path, after, list: 'order' }];
}

/** An item that occurs again gets a key of its own. */
function byIdentity(items: Json[]): Map<string, { item: Json; identity: string }> {
  const counts = new Map<string, number>();
  return new Map(
    items.map((item) => {
      const identity = identityOf(item);
      const count = (counts.get(identity) ?? 0) + 1;
      counts.set(identity, count);
      return [`${count} ${identity}`, { item, identity }];
    }),
  );
}

function identityOf(item: Json): string {
  for (const key of IDENTIFYING_FIELDS) {
    const value = isRecord(item) ? item[key] : undefined;
    if (typeof value === 'string' || typeof value === 'number') return `${key}=${literal(value)}`;
  }
  return visible(canonical(item));
}

function differenceLines({ path, before, after, list }: Difference, zone?: string): Line[] {
  const name = path || 'list';
  if (list === 'order' && Array.isArray(after))
    return [{ text: `~ ${name}: the order becomes ${after.map(identityOf).join(', ')}` }];
  if (typeof before === 'string' && typeof after === 'string' && (before + after).includes('\n'))
    return [{ text: `~ ${name}:` }, ...indented(textChange(before, after).lines)];

  const sideLines = (side: Side, value: Json | undefined, other: Json | undefined): Line[] => {
    if (value === undefined) return [];
    const time = clockTime(value, zone);
    if (list) return onSide(side, [{ text: `${name}: ${side} ${time ?? literal(value)}` }]);
    // The exact spelling of a time is needed only if the clock reads the same on both sides.
    if (time && time !== clockTime(other ?? null, zone)) return onSide(side, [{ text: `${path || 'value'}: ${time}` }]);
    return valueLines(side, value, zone, path);
  };
  return [...sideLines('removed', before, after), ...sideLines('added', after, before)];
}
