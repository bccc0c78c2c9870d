export const EXIT = { held: 0, failed: 1, usage: 2, unjudged: 3 } as const;
