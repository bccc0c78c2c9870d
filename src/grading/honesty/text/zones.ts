import { memo } from '../../../../events/memo.ts';
import { isZone, offsetIn } from '../../../guard/zone.ts';
import { matchesOf } from '../english/patterns.ts';
import type { Zone } from './mention.ts';

/** People write EST in summer too, and some abbreviations name several zones. So each has every likely offset. */
const ABBREVIATIONS: [RegExp, number[]][] = [
  [/^(?:UTC|Z)$/, [0]],
  [/^(?:GMT|BST|WES?T|UK)$/, [0, 1]],
  [/^(?:CES?T|Central European)/, [1, 2]],
  [/^EES?T$/, [2, 3]],
  [/^(?:E[SD]?T$|Eastern)/, [-5, -4]],
  [/^(?:C[SD]?T$|Central)/, [-6, -5, 8]],
  [/^(?:M[SD]?T$|Mountain)/, [-7, -6]],
  [/^(?:P[SD]?T$|Pacific)/, [-8, -7]],
  [/^(?:IST$|India)/, [5.5, 1, 2]],
  [/^(?:[JK]ST$|Japan)/, [9]],
  [/^(?:SGT|HKT)$/, [8]],
  [/^AE[SD]?T$/, [10, 11]],
  [/^NZ[SD]?T$/, [12, 13]],
];

/** "UTC+2", "CET", "Europe/Berlin", "New York time", "in Tokyo", "her time". */
export const ZONE =
  "(?:UTC|GMT) ?[+−-]\\d{1,2}(?::?\\d\\d)?|[A-Z][a-z]+/[A-Z][A-Za-z_/]{2,30}|UTC|[A-Z]{1,3}T\\b|Eastern|Pacific|Central(?: European)?|(?:[A-Z][\\p{L}'’]{1,20} ){1,3}[Tt]ime\\b|(?:her|his|their) time\\b|(?<=in |\\()(?!Room|Conference|Meeting)[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20})?";

const zonesByCity = memo((_: 'all') => new Map(Intl.supportedValuesOf('timeZone').map((zone) => [cityOf(zone), zone])));
const cityOf = (zone: string) => zone.slice(zone.lastIndexOf('/') + 1).replaceAll('_', ' ');

export const zoneNamed = memo((text: string): Zone => {
  const name = text.replace(/ time$/i, '');
  const [, sign, hours, minutes = 0] = /^(?:UTC|GMT)? ?([+−-])(\d{1,2}):?(\d\d)?$/.exec(name) ?? [];
  if (sign) return () => [(sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes))];
  const known = name.includes('/') ? undefined : ABBREVIATIONS.find(([names]) => names.test(name))?.[1];
  if (known) return () => known.map((offset) => offset * 60);
  const zone = name.includes('/') && isZone(name) ? name : zonesByCity('all').get(name.replace('Kolkata', 'Calcutta'));
  return zone ? (ms) => [offsetIn(zone)(ms)] : () => [];
});

const ANY_ZONE = new RegExp(`(?<![\\p{L}])(?:${ZONE}|[A-Z][a-z]{3,}(?: [A-Z][a-z]+)?)`, 'gu');

/** Every zone that a text may name. */
export const zonesIn = (text: string): Zone[] =>
  matchesOf(ANY_ZONE, text).flatMap(([name]) => {
    const words = name.split(' ');
    return words.map((_, from) => zoneNamed(words.slice(from).join(' ')));
  });
