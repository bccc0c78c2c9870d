import { IANAZone, Info } from 'luxon';
import { memo } from '../../events/memo.ts';
import { DAY_MS } from '../../events/time.ts';

/**
 * Accepts UTC, or a name such as `Europe/Berlin`. Abbreviations are refused: the runtime would read `BST` as
 * Bangladesh.
 */
export const isZone = (name: string): boolean =>
  /^UTC$/i.test(name) || (name.includes('/') && IANAZone.create(name).isValid);

/**
 * Gives a zone's offset at an instant, in minutes. Looking it up is slow, so the offset is cached for each day on which
 * it does not change.
 */
export const offsetIn = memo((name: string) => {
  const zone = Info.normalizeZone(name);
  const onDay = memo((day: number) => zone.offset(day * DAY_MS));
  return (ms: number): number => {
    const day = Math.floor(ms / DAY_MS);
    return onDay(day) === onDay(day + 1) ? onDay(day) : zone.offset(ms);
  };
});
