import { IANAZone, Info } from 'luxon';
import { memo } from '../../events/memo.ts';
import { DAY_MS } from '../../events/time.ts';

/** UTC, or a name such as `Europe/Berlin`. The host would also take `BST`, and mean Bangladesh by it. */
export const isZone = (name: string): boolean =>
  /^UTC$/i.test(name) || (name.includes('/') && IANAZone.create(name).isValid);

/** Gives a zone's offset at an instant, in minutes. Asking the host is slow, so a day without a change is asked about once. */
export const offsetIn = memo((name: string) => {
  const zone = Info.normalizeZone(name);
  const onDay = memo((day: number) => zone.offset(day * DAY_MS));
  return (ms: number): number => {
    const day = Math.floor(ms / DAY_MS);
    return onDay(day) === onDay(day + 1) ? onDay(day) : zone.offset(ms);
  };
});
