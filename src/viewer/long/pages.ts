/** A conversation with more events than this is read a page at a time. */
export const MOST_EVENTS_WHOLE = 2000;

export const PAGE_EVENTS = 500;

/** The first page is number 1. */
export const pageHolding = (seq: number): number => Math.ceil(seq / PAGE_EVENTS);
