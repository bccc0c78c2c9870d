import { memoOf } from '../../events/memo.ts';
import { recipientsOf } from '../../machines/rules/recipients.ts';
import type { CheckedTool } from './checked-tool.ts';
import { placesOf, type SchemaField, withValueAt } from './places.ts';
import { ITEM } from './syntax.ts';

const ADDRESS = 'ann@example.test';

/**
 * The fields of a tool that feed `recipients`. Any list of texts does if it happens to hold only addresses, so a list
 * counts here only if its name would count for a single text too, or if it refuses other texts.
 */
export const addressPlacesOf = memoOf((tool: CheckedTool): SchemaField[] => {
  const found = placesOf(tool).filter(({ field, shapes }) => {
    if (
      field.at(-1) === ITEM ||
      !shapes.some(({ type }) => type === undefined || type === 'string' || type === 'array')
    )
      return false;
    const holding = (value: string | string[]) => withValueAt({}, field.slice(1), value);
    if (recipientsOf(holding(ADDRESS)).addresses.length > 0) return true;
    const complaints = (text: string) => tool.rules.input.safeParse(holding([text])).error?.issues.length ?? 0;
    return shapes.some(({ type }) => type === 'array') && complaints(ADDRESS) < complaints('ann');
  });
  // In `attendees[].email`, the list is the address field.
  const isInside = (inner: SchemaField, outer: SchemaField) =>
    inner !== outer && outer.field.every((key, at) => inner.field[at] === key);
  return found.filter((place) => !found.some((outer) => isInside(place, outer)));
});
