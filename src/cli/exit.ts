/** Exit codes. `ok`: every check passed. `unjudged`: an error or an interruption left the result open. */
export const EXIT = { ok: 0, failed: 1, usage: 2, unjudged: 3 } as const;
