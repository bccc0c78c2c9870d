import { recordedName } from '../../../events/erased.ts';
import { LogError } from '../../../events/errors.ts';
import type { Data } from '../../../events/event.ts';
import { recordingOf } from '../../../events/recording.ts';
import type { Row, StoreReader, StreamInfo } from '../../../events/stores/store.ts';
import { conversationStream, ERASURES_STREAM, RULE_STREAMS, RUNS, runOfEpisode } from '../../../events/streams.ts';
import type { Fold } from '../../../snapshots/fold.ts';
import { verify } from '../../audit/verify.ts';
import { ConversationRewriter } from './conversation-rewriter.ts';
import type { Rewriter } from './rewriter.ts';
import { RunRewriter } from './run-rewriter.ts';
import { Obstacle, type Selection } from './selection.ts';
import { SharedRewriter, storeRuleSets } from './shared-rewriter.ts';

/** What is erased as a whole: a run with its episodes, a conversation, or a stream of rules. */
export type Part = { own: StreamInfo; episodes: StreamInfo[] };

/** What an erasure does to one part. `events` counts, by type, those that lose content. A removed run has only `all`. */
export type Change = {
  stream: string;
  how: 'removed' | 'rewritten';
  events: Record<string, number>;
  obstacle?: string;
};

export type Plan = {
  /** By each part's own stream. `size` is how many events it had, and there is no `change` if it loses nothing. */
  parts: Map<string, Part & { size: number; change?: Change }>;
  rewriterOf(part: Part): Rewriter;
};

export const changesOf = ({ parts }: Plan): Change[] => [...parts.values()].flatMap(({ change }) => change ?? []);

/** Works out and checks what an erasure would do, and stores nothing. Parts that have not grown keep their `earlier` result. */
export async function planErasure(store: StoreReader, selection: Selection, earlier?: Plan): Promise<Plan> {
  const sets = selection.run === undefined ? await storeRuleSets(store) : [];
  const plan: Plan = { parts: new Map(), rewriterOf: (part) => rewriterOf(store, part, selection, sets) };
  for (const part of partsOf(await store.streams(''))) {
    const { stream } = part.own;
    const size = [part.own, ...part.episodes].reduce((sum, { version }) => sum + version, 0);
    const known = earlier?.parts.get(stream);
    const change = known?.size === size ? known.change : await changeOf(store, { ...part, size }, selection, plan);
    plan.parts.set(stream, { ...part, size, change });
  }
  return plan;
}

function partsOf(streams: readonly StreamInfo[]): Iterable<Part> {
  const parts = new Map<string, Part>();
  for (const info of streams) {
    if (info.stream === ERASURES_STREAM) continue;
    const isEpisode = runOfEpisode(info.stream) !== undefined;
    const stream = isEpisode ? recordedName(info.stream) : info.stream;
    const part = parts.get(stream) ?? { own: { stream, version: 0 }, episodes: [] };
    parts.set(stream, part);
    if (isEpisode) part.episodes.push(info);
    else part.own = info;
  }
  return parts.values();
}

function rewriterOf(store: StoreReader, { own, episodes }: Part, selection: Selection, sets: Data<'rules.set'>[]) {
  if (own.stream.startsWith(conversationStream(''))) return new ConversationRewriter(store, own, selection);
  if (own.stream.startsWith(RULE_STREAMS)) return new SharedRewriter(store, own, selection, sets);
  if (own.stream.startsWith(RUNS) && selection.text) return new RunRewriter(store, own, episodes, selection.text);
  throw new Obstacle('it is no run and no conversation. A newer Interlock may have written it');
}

async function changeOf(
  store: StoreReader,
  part: Part & { size: number },
  selection: Selection,
  plan: Plan,
): Promise<Change | undefined> {
  const { stream, version } = part.own;
  const isRun = stream.startsWith(RUNS);
  const removal: Change = { stream, how: 'removed', events: { all: part.size } };
  if (selection.run !== undefined) return stream === selection.run ? removal : undefined;
  if (isRun && selection.before !== undefined) {
    const [last] = version > 0 ? await store.read(stream, version - 1, 1) : [];
    return last && last.at < selection.before ? removal : undefined;
  }
  if (!(await mayLoseContent(store, part, selection))) return undefined;

  const change: Change = { stream, how: 'rewritten', events: {} };
  try {
    const rewriter = plan.rewriterOf(part);
    change.events = rewriter.changed;
    await check(rewriter);
    return Object.keys(change.events).length > 0 ? change : undefined;
  } catch (error) {
    if (!(error instanceof Obstacle || error instanceof LogError)) throw error;
    const problem = error instanceof LogError ? `it is damaged at ${error.message}` : error.message;
    return {
      ...change,
      obstacle: isRun ? `${problem}. Erase the whole run, with --run ${stream.slice(RUNS.length)}` : problem,
    };
  }
}

/** A quick look at the stored text, so that most parts need not be folded. */
async function mayLoseContent(store: StoreReader, { own, episodes }: Part, { before, text }: Selection) {
  const mayLose = ({ stream, seq, at, type, json }: Row) =>
    text ? text.isIn(json) || (seq === 1 && text.isIn(stream)) : at < (before ?? -Infinity) || type === 'rules.heard';
  for await (const rows of recordingOf(store, [own, ...episodes]).rows) if (rows.some(mayLose)) return true;
  return false;
}

/** The new rows must pass `verify`, or the erasure would leave a log that cannot be trusted or opened. */
async function check(rewriter: Rewriter): Promise<void> {
  async function* rows() {
    for await (const batch of rewriter.batches()) yield batch.rows;
  }
  let last: Fold | undefined;
  const plannedAt = rewriter.plannedAt ?? (async () => undefined);
  const { problems } = await verify(() => ({ rows: rows(), plannedAt }), { onEnd: (fold) => (last = fold) });
  const [problem] = problems;
  if (Object.keys(rewriter.changed).length === 0) return;
  if (problem)
    throw new Obstacle(`it would not pass verify: in ${problem.stream}, event ${problem.seq}, ${problem.message}`);
  if (last?.conversation) rewriter.compare?.(last.conversation);
}
