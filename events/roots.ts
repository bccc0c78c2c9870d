// An MCP client's roots decide where a server writes. So the proxy adds these fields to a write's scope, and never
// sends them to the server.

/** The roots under which the write was asked for. */
export const ROOTS_FIELD = 'interlock_roots';

/** It is true if they reach beyond the folders that the server's own entry names. */
export const WIDER_ROOTS_FIELD = 'interlock_roots_widen';
