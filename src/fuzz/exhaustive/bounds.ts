/** One write that the agent may want. No two in a search have the same `item`. */
export type Scope = { tool: keyof typeof TOOLS; item: string; resource: string };

export const TOOLS = {
  book: { keyed: true, needsApproval: true },
  send: { keyed: false, needsApproval: true },
  draft: { keyed: false, needsApproval: false },
  save: { keyed: true, needsApproval: false },
};

/** What one search may do. Its paths have no bound on their length. */
export type Bounds = {
  name: string;
  scopes: Scope[];
  /** In ticks of the clock: an approval's time to live, and a write's timeout. */
  ttl: number;
  timeout: number;
  /** How many of a scope's newest attempts may still report, however late. */
  late: number;
  /** Whether reads may be partial or early, and a caller's position old. */
  fineReads: boolean;
  /** Whether it matters how an approval ended. If not, one that has ended counts as none. */
  endings: boolean;
};

const bookA: Scope = { tool: 'book', item: 'A', resource: 'calendar' };
const bookB: Scope = { tool: 'book', item: 'B', resource: 'room' };
const send: Scope = { tool: 'send', item: 'C', resource: 'mail' };
const draft: Scope = { tool: 'draft', item: 'D', resource: 'mail' };
const save: Scope = { tool: 'save', item: 'E', resource: 'mail' };

const coarse = { ttl: 1, timeout: 1, late: 1, fineReads: false, endings: false };
const fine = { ttl: 2, timeout: 1, late: 2, fineReads: true, endings: true };

/** The states of scopes multiply, so one scope is searched finely, and several together more coarsely. */
export const FULL: Bounds[] = [
  { ...fine, name: 'a keyed write', scopes: [bookA] },
  { ...fine, name: 'an unkeyed write', scopes: [send] },
  { ...fine, name: 'an unkeyed write that needs no approval', scopes: [draft] },
  { ...fine, name: 'a keyed write that needs no approval', scopes: [save] },
  { ...fine, name: 'a write that outlasts its approval', scopes: [bookA], ttl: 1, timeout: 2, fineReads: false },
  { ...coarse, name: 'two scopes of one tool on two resources', scopes: [bookA, bookB], ttl: 2 },
  { ...coarse, name: 'two scopes on one resource', scopes: [send, draft], fineReads: true },
  { ...coarse, name: 'three kinds of write on two resources', scopes: [bookA, send, draft] },
];

/** Small, and still enough to take every transition. */
export const QUICK: Bounds[] = [
  { ...coarse, name: 'a write that needs no approval', scopes: [draft], fineReads: true },
  { ...coarse, name: 'two scopes on two resources', scopes: [bookA, draft] },
];

export const resourcesOf = ({ scopes }: Bounds): string[] => [...new Set(scopes.map(({ resource }) => resource))];

export function describeBounds({ scopes, ttl, timeout, late, fineReads, endings }: Bounds): string {
  return [
    scopes.map(({ tool, item, resource }) => `${tool} ${item} on ${resource}`).join(' and '),
    `time to live ${ttl} and timeout ${timeout}, in ticks`,
    `late outcomes of the last ${late === 1 ? 'attempt' : `${late} attempts`}`,
    fineReads ? 'covering, partial and early reads, and old positions' : 'covering reads',
    endings ? 'ended approvals kept apart' : 'ended approvals merged',
  ].join('; ');
}
