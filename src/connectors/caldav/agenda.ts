import { clip, page } from '../../domains/bounds.ts';
import { type Interval, localInterval, overlaps } from '../../domains/time.ts';
import type { Resource } from './collection.ts';
import { type Occurrence, occurrences } from './occurrences.ts';

export const occurrencesDuring = (resources: Resource[], window: Interval, zone: string): Occurrence[] =>
  resources
    .flatMap((resource) => occurrences(resource, window, zone))
    .filter((each) => overlaps(each, window) || each.start === window.start)
    .sort((a, b) => Date.parse(a.start) - Date.parse(b.start));

export const summary = (each: Occurrence, zone: string) => ({
  id: each.id,
  title: clip(each.title),
  ...localInterval(each, zone),
});

export function conflictList(busy: Occurrence[], zone: string) {
  const [conflicts, rest] = page(busy, (each) => summary(each, zone), '', 5);
  return { conflicts, ...rest };
}

/** As `"Lunch", START to END`. */
export function inWords(each: Occurrence, zone: string): string {
  const { title, start, end } = summary(each, zone);
  return `"${title}", ${start} to ${end}`;
}
