import type { Upcasts } from './event.ts';

/** How the older shapes of the guard's events become today's. The rules for an entry are in upcast.ts. */
export const guardUpcasts: Upcasts = {};
