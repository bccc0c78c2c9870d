import { memo } from '../../../events/memo.ts';
import { offsetIn } from '../../guard/zone.ts';

// Some calendar apps name a zone by the label in their menu, and do not define it.

const LABEL = /^\((?:UTC|GMT)([+-]\d\d:\d\d)?\) (.+)$/;

/** Only with its minutes. In POSIX, `GMT+5` lies west of Greenwich, and elsewhere east. */
const FIXED = /^(?:UTC|GMT)([+-](?:0\d|1[0-4]):[0-5]\d)$/;

const zonesOfCities = memo((cities: string) => {
  const names = cities.split(',').map((city) => `/${city.trim().replaceAll(' ', '_')}`);
  return Intl.supportedValuesOf('timeZone').filter((zone) => names.some((name) => zone.endsWith(name)));
});

/** The zone that `GMT+05:30` or `(UTC+01:00) Amsterdam, Berlin` means at about this time, if that is certain. */
export function zoneLabelled(label: string, ms: number): string | undefined {
  const fixed = FIXED.exec(label)?.[1];
  if (fixed) return `UTC${fixed}`;
  const [, offset = '', cities] = LABEL.exec(label) ?? [];
  const zones = cities ? zonesOfCities(cities) : [];
  const year = new Date(ms).getUTCFullYear();
  const standardOffset = (zone: string) => Math.min(...[0, 6].map((month) => offsetIn(zone)(Date.UTC(year, month))));
  const fits = zones.every((zone) => standardOffset(zone) === offsetIn(`UTC${offset}`)(ms));
  const agree = new Set(zones.map((zone) => offsetIn(zone)(ms))).size === 1;
  return fits && agree ? zones[0] : undefined;
}
