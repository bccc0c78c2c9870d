import { digest } from '../../events/chain.ts';
import type { Call, CheckedRead, Finding, ReadPart } from '../../events/guard-events.ts';
import { copyOf } from '../../events/json.ts';
import type { StoredPreview } from '../../events/preview.ts';
import { readKey } from '../../machines/guard/binding.ts';
import type { ParsedCall } from './arguments.ts';
import { type Completion, runWithin } from './attempt.ts';
import { digestOfRead, digestsOfParts } from './read-digest.ts';
import { performRead } from './run-read.ts';
import { readPreview } from './stored-preview.ts';
import { isRead, type Preview, type PreviewContext, type Tool } from './tool.ts';

/** The write to inspect, and the guard's tools, among which are its reads. */
export type Inspected = { tool: Tool; parsed: ParsedCall; tools: ReadonlyMap<string, Tool>; timeoutMs: number };

/** `given` is the preview as the tool gave it. */
export type Inspection = { found: Finding; preview?: StoredPreview; given?: Preview };

/** Stands in for a digest where a preview, a read's tool or a part of its list is not there. */
const GONE = 'gone';

/** Takes a write's preview and repeats these reads, all at once. It throws if any of them gives no answer. */
export async function observe(write: Inspected, wanted: readonly ReadPart[], began: number): Promise<Inspection> {
  const reader = new Reader(write);
  const [given, ...reads] = await Promise.all([
    takePreview(write, (tool, args) => reader.value({ tool, args })),
    ...wanted.map((read) => reader.check(read)),
  ]);
  const thingOf = (...parts: string[]) => digest([write.parsed.call.resource, ...parts].join('\n')).slice(0, 16);
  if (given === null) {
    const thing = reads.length > 0 ? thingOf(...reads.map((read) => read.digest)) : undefined;
    // If a preview appears later, its approver has not seen it.
    return { found: { began, before: write.tool.preview && GONE, reads, thing } };
  }
  const { stored, digest: before } = readPreview(given);
  // All things that do not exist yet have the same `before`, so the title tells them apart.
  const thing = thingOf(given.identity ?? before + (stored.before === null ? stored.title : ''));
  return { found: { began, before, reads, thing }, preview: stored, given };
}

async function takePreview(
  { tool, parsed, timeoutMs }: Inspected,
  read: PreviewContext['read'],
): Promise<Preview | null> {
  if (!tool.preview) return null;
  const end = await runWithin(timeoutMs, (abort) =>
    tool.preview?.(JSON.parse(parsed.text), {
      read,
      get signal() {
        return abort.controller.signal;
      },
    }),
  );
  // The caller checks its shape.
  return valueOrThrow(end) as Preview | null;
}

function valueOrThrow(end: Completion): unknown {
  if ('error' in end) throw end.error;
  return end.value;
}

type Answer = { end: Completion; parts?: Record<string, string> };

/** Makes reads without recording them, and each only once. */
class Reader {
  readonly #write: Inspected;
  readonly #answers = new Map<string, Promise<Answer>>();

  constructor(write: Inspected) {
    this.#write = write;
  }

  async value(call: Pick<Call, 'tool' | 'args'>): Promise<unknown> {
    const tool = this.#toolOf(call);
    if (!tool) throw new Error(`There is no read "${call.tool}"`);
    return valueOrThrow((await this.#answer(tool, call)).end);
  }

  async check({ call, part }: ReadPart): Promise<CheckedRead> {
    const tool = this.#toolOf(call);
    if (!tool) return { call, part, digest: GONE };
    const answer = await this.#answer(tool, call);
    const whole = digestOfRead(answer.end);
    if (!whole) throw Object(answer.end).error;
    if (part === undefined) return { call, digest: whole.digest };
    answer.parts ??= digestsOfParts(tool, call.args, answer.end) ?? {};
    return { call, part, digest: answer.parts[part] ?? GONE };
  }

  #toolOf({ tool: name }: Pick<Call, 'tool'>): Tool | undefined {
    const tool = this.#write.tools.get(name);
    return tool && isRead(tool) ? tool : undefined;
  }

  #answer(tool: Tool, call: Pick<Call, 'tool' | 'args'>): Promise<Answer> {
    const key = readKey(call);
    const answer =
      this.#answers.get(key) ??
      performRead(tool, copyOf(call.args), this.#write.timeoutMs, true).then((end) => ({ end }));
    this.#answers.set(key, answer);
    return answer;
  }
}
