import { likely } from '../../events/likely.ts';
import { clip } from '../../events/text.ts';

/** Says that there is no such name, and suggests the closest known one, or else lists them. */
export function unknownName(what: string, name: string, known: readonly string[]): string {
  const meant = likely(name, known);
  const others = known.length > 0 ? `Use one of ${clip(known.join(', '), 400)}` : 'Leave it out';
  return `there is no ${what} ${JSON.stringify(clip(name, 60))}. ${meant ? `Did you mean "${meant}"?` : others}`;
}
