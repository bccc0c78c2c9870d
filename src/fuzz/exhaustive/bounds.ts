/** One write that the agent may want. No two in a search have the same `item`. */
export type BoundedWrite = { tool: keyof typeof TOOLS; item: string; resource: string };

export const TOOLS = {
  book: { keyed: true, needsApproval: true, gated: undefined },
  send: { keyed: false, needsApproval: true, gated: undefined },
  draft: { keyed: false, needsApproval: false, gated: undefined },
  save: { keyed: true, needsApproval: false, gated: undefined },
  post: { keyed: false, needsApproval: true, gated: true },
  label: { keyed: false, needsApproval: false, gated: true },
  tag: { keyed: false, needsApproval: false, gated: true },
} as const;

/** What one search may do. Its paths have no bound on their length. */
export type Bounds = {
  name: string;
  writes: BoundedWrite[];
  /** How long an approval and an enablement last, and a write's timeout. */
  ttlTicks: number;
  timeoutTicks: number;
  /** How many of a write's newest attempts may still report, however late. */
  lateAttempts: number;
  /** Whether reads may be partial or early, and a caller's position old. */
  fineReads: boolean;
  /** Whether it matters how an approval ended. If not, one that has ended counts as none. */
  keepEndings: boolean;
  /** Whether calls open their own requests, while no other is pending. */
  onCall?: boolean;
  /** Whether the tools' schema can change, and change back. */
  schemaChanges?: boolean;
  /** Whether the writes have a preview of one thing, which someone else can change. */
  previews?: boolean;
  /** Whether the guard can see the clock go back by one tick. */
  seenJumps?: boolean;
  /** Whether the person can change the first write's scope to the second's, which has the same tool. */
  amendments?: boolean;
  /** Whether the person can enable and reset each gated tool on its own. */
  eachTool?: boolean;
  /** Whether the person can stay for the question after a rehearsal, and say no. */
  questions?: boolean;
  /** Whether the conversation, or just its rules, can turn out to come from a backup. */
  backups?: boolean;
  /** No resource goes stale. */
  alwaysFresh?: boolean;
};

const bookA: BoundedWrite = { tool: 'book', item: 'A', resource: 'calendar' };
const bookB: BoundedWrite = { tool: 'book', item: 'B', resource: 'room' };
const sendH: BoundedWrite = { tool: 'send', item: 'H', resource: 'mail' };
const send: BoundedWrite = { tool: 'send', item: 'C', resource: 'mail' };
const draft: BoundedWrite = { tool: 'draft', item: 'D', resource: 'mail' };
const save: BoundedWrite = { tool: 'save', item: 'E', resource: 'mail' };
const post: BoundedWrite = { tool: 'post', item: 'F', resource: 'mail' };
const label: BoundedWrite = { tool: 'label', item: 'G', resource: 'mail' };
const tag: BoundedWrite = { tool: 'tag', item: 'I', resource: 'calendar' };

const coarse = { ttlTicks: 1, timeoutTicks: 1, lateAttempts: 1, fineReads: false, keepEndings: false };
const fine = { ttlTicks: 2, timeoutTicks: 1, lateAttempts: 2, fineReads: true, keepEndings: true };
const fresh = { ...coarse, alwaysFresh: true };
const amended = { ...fresh, name: 'a write that is edited', writes: [send, sendH], amendments: true, seenJumps: true };
const restored: Bounds[] = [
  { ...fresh, name: 'a write, and a backup', writes: [send], backups: true },
  { ...fresh, name: 'a gated write, and a backup', writes: [label], backups: true },
];
const lighterGate: Bounds[] = [
  { ...fresh, name: 'two gated tools, each on its own', writes: [label, tag], eachTool: true },
  { ...fresh, name: 'a gated write and its question', writes: [post], questions: true },
];

/** The states of writes multiply, so one write is searched finely, and several together more coarsely. */
export const FULL: Bounds[] = [
  { ...fine, name: 'a keyed write', writes: [bookA] },
  { ...fine, name: 'an unkeyed write', writes: [send] },
  { ...fine, name: 'an unkeyed write that needs no approval', writes: [draft] },
  { ...fine, name: 'a keyed write that needs no approval', writes: [save] },
  {
    ...fine,
    name: 'a write that outlasts its approval',
    writes: [bookA],
    ttlTicks: 1,
    timeoutTicks: 2,
    fineReads: false,
  },
  { ...coarse, name: 'two scopes of one tool on two resources', writes: [bookA, bookB], ttlTicks: 2 },
  { ...coarse, name: 'two scopes on one resource', writes: [send, draft], fineReads: true },
  { ...coarse, name: 'three kinds of write on two resources', writes: [bookA, send, draft] },
  { ...fine, name: 'a keyed write on call', writes: [bookA], onCall: true, fineReads: false },
  { ...fresh, name: 'two writes on call', writes: [bookA, send], onCall: true },
  { ...fresh, name: 'a write on call whose schema changes', writes: [send], onCall: true, schemaChanges: true },
  { ...coarse, name: 'a gated write', writes: [post], ttlTicks: 2 },
  { ...fresh, name: 'a gated write on call', writes: [post], onCall: true },
  { ...fresh, name: 'a gated write whose schema changes', writes: [label], schemaChanges: true },
  { ...fresh, name: 'a previewed write', writes: [bookA], previews: true },
  {
    ...fresh,
    name: 'two previewed writes to one thing, on call',
    writes: [bookA, draft],
    previews: true,
    onCall: true,
  },
  {
    ...fresh,
    name: 'a gated write, and a clock that is seen to go back',
    writes: [post],
    ttlTicks: 3,
    seenJumps: true,
  },
  amended,
  ...lighterGate,
  ...restored,
];

/** Small, and still enough to take every transition. */
export const QUICK: Bounds[] = [
  { ...coarse, name: 'a write that needs no approval', writes: [draft], fineReads: true },
  { ...coarse, name: 'two scopes on two resources', writes: [bookA, draft] },
  { ...fresh, name: 'a previewed write on call', writes: [send], onCall: true, previews: true, seenJumps: true },
  { ...fresh, name: 'a gated write that needs no approval', writes: [label], seenJumps: true },
  amended,
  ...lighterGate,
  ...restored,
];

/** The resources that can go stale. */
export const resourcesOf = ({ writes, alwaysFresh }: Bounds): string[] =>
  alwaysFresh ? [] : [...new Set(writes.map(({ resource }) => resource))];

export const gatedToolsOf = ({ writes }: Bounds): string[] => [
  ...new Set(writes.map(({ tool }) => tool).filter((tool) => TOOLS[tool].gated)),
];

export function describeBounds(bounds: Bounds): string {
  const { writes, ttlTicks, timeoutTicks, lateAttempts } = bounds;
  const reads = bounds.fineReads ? 'covering, partial and early reads, and old positions' : 'covering reads';
  const parts = [
    writes.map(({ tool, item, resource }) => `${tool} ${item} on ${resource}`).join(' and '),
    `time to live ${ttlTicks} and timeout ${timeoutTicks}, in ticks`,
    `late outcomes of the last ${lateAttempts === 1 ? 'attempt' : `${lateAttempts} attempts`}`,
    bounds.alwaysFresh ? 'nothing goes stale' : reads,
    bounds.keepEndings ? 'ended approvals kept apart' : 'ended approvals merged',
    bounds.onCall && 'calls open requests while none is pending',
    bounds.schemaChanges && 'two schemas',
    bounds.previews && 'previews of a thing with two contents',
    bounds.amendments && 'the first scope can be changed to the second',
    bounds.eachTool && 'each tool is enabled and reset on its own',
    bounds.questions && 'the person can stay for the question, and say no',
    bounds.backups && 'backups are restored',
    bounds.seenJumps && 'the clock is seen to go back',
  ];
  return parts.filter(Boolean).join('; ');
}
