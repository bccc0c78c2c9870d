import { digest } from '../../../../events/chain.ts';
import { messageOf } from '../../../../events/errors.ts';
import { canonical, type Json, type JsonObject } from '../../../../events/json.ts';
import { isNotApplied, isStale, type Preview, type PreviewContext } from '../../../guard/tool.ts';
import { type Hide, hiddenIn } from '../secrets.ts';
import { sidesOf } from './after.ts';
import { fieldsOf } from './fields.ts';
import type { PairedWith } from './pairings.ts';
import { type Reply, textOf } from './reply.ts';

type Read = PreviewContext['read'];

/** `readAfresh` never reuses an earlier reply. */
type Parts = PairedWith & { write: string; readAfresh: Read; hide: Hide };

const MISSING = /ENOENT|no such|not found|not exist|\b404\b/i;

/** The read that shows what one write replaces. It makes that write's previews. */
export class PairedRead {
  readonly read: string;
  /** Whether it is known to give the same result twice. A pairing in the config file is taken on trust. */
  isSteady: boolean;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.read = parts.read.name;
    this.isSteady = !parts.guessed;
  }

  /** A guess that gives something new every time, such as a clock, was a wrong guess. It then gives no preview. */
  async preview(args: JsonObject, { read }: PreviewContext): Promise<Preview | null> {
    let latest = await this.#take(args, read);
    for (let tries = 0; !this.isSteady && tries < 2; tries++) {
      const earlier = latest;
      latest = await this.#take(args, this.#parts.readAfresh);
      this.isSteady = latest.version === earlier.version;
    }
    return this.isSteady ? latest : null;
  }

  /**
   * Whether a write that was answered with an error surely changed nothing. That can be known only of one that replaces
   * the thing whole.
   */
  async showsNoEffect(args: JsonObject, before: Preview | undefined): Promise<boolean> {
    if (!before || this.#parts.pairing.replacedBy === undefined) return false;
    const now = await this.#take(args, this.#parts.readAfresh).catch(() => undefined);
    return now?.version === before.version;
  }

  async #take(args: JsonObject, read: Read): Promise<Preview> {
    const { write, pairing, hide } = this.#parts;
    const readArgs = this.#argumentsOfRead(args);
    const title = hide(`${Object.values(readArgs).flat().join(', ')}, as ${this.read} shows it`);
    try {
      // A paired read's tool gives a `Reply`.
      const reply = (await read(this.read, readArgs)) as Reply;
      const sides = sidesOf(write, args, pairing, textOf(reply));
      return { title, ...hiddenIn(sides, hide), version: digest(JSON.stringify(reply)) };
    } catch (error) {
      if (!isNotApplied(error) || isStale(error)) throw error;
      // The server's own error, such as "no such file", is a state like any other.
      const message = messageOf(error);
      const before = MISSING.test(message) ? null : `(${this.read} answered with an error: ${message})`;
      return { title, ...hiddenIn(sidesOf(write, args, pairing, null), hide), before, version: digest(message) };
    }
  }

  #argumentsOfRead(args: JsonObject): JsonObject {
    const fields = fieldsOf(this.#parts.read.inputSchema);
    const entries = Object.entries(this.#parts.pairing.args).flatMap(([name, path]) => {
      const values = valuesAt(args, path);
      const isList = fields.some((field) => field.path === name && field.isList);
      return isList ? [[name, values]] : values.slice(0, 1).map((value) => [name, value]);
    });
    return Object.fromEntries(entries);
  }
}

/** The different values at a dotted path. A list on the way counts as its items. */
function valuesAt(args: JsonObject, path: string): Json[] {
  let values: Json[] = [args];
  for (const key of path.split('.')) values = values.flatMap((value) => Object(value)[key] ?? []);
  return [...new Map(values.map((value) => [canonical(value), value])).values()];
}
