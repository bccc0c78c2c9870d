import { clip } from '../../../../events/text.ts';
import { localTime, weekday } from '../../../domains/local-time.ts';
import type { Write } from './facts.ts';

const OUTCOMES = { done: 'succeeded', 'not done': 'did not happen', unknown: 'has an unknown outcome' };
const UTC_INSTANT = /\d{4}-\d\d-\d\dT[\d:.]{8,12}Z/g;

/** A write and its outcome in one line. Its times are in the user's zone, as the agent's words usually are. */
export function describeWrite({ tool, args, outcome }: Write, zone: string): string {
  if (outcome === 'never tried') return `${tool} never ran`;
  const shown = clip(JSON.stringify(args), 300).replace(UTC_INSTANT, (instant) => {
    const ms = Date.parse(instant);
    return Number.isNaN(ms) ? instant : `${weekday(ms, zone)} ${localTime(ms, zone)}`;
  });
  return `${tool} ${shown} ${OUTCOMES[outcome]}`;
}
