import { posix } from 'node:path';
import { messageOf } from '../../../../events/errors.ts';
import { canonical, type Json, type JsonObject } from '../../../../events/json.ts';
import { runToCompletion } from '../../../guard/attempt.ts';
import { differsEveryTime } from '../../../guard/drift.ts';
import { digestOfRead } from '../../../guard/read-digest.ts';
import type { Preview, PreviewContext } from '../../../guard/tool.ts';
import type { Pairing } from '../../config-schema.ts';
import { type Hide, hiddenIn } from '../secrets.ts';
import { editsIn, sidesOf } from './after.ts';
import { MissingError } from './error-replies.ts';
import { fieldsOf } from './fields.ts';
import { plainSpelling, showsFile } from './names.ts';
import type { PairedWith } from './pairings.ts';
import { type ReadReply, textOf } from './reply.ts';

type MakeRead = PreviewContext['read'];

/** `readAfresh` never reuses an earlier reply. */
type PairedReadOptions = PairedWith & { write: string; readAfresh: MakeRead; hide: Hide };

/** The read that shows what one write replaces. It makes that write's previews. */
export class PairedRead {
  readonly pairing: Pairing;
  /** Whether it is known to give the same result twice. A file does, and a pairing in the config file is trusted to. */
  isSteady: boolean;
  readonly #parts: PairedReadOptions;

  constructor(parts: PairedReadOptions) {
    this.#parts = parts;
    this.pairing = parts.pairing;
    this.isSteady = !parts.guessed || showsFile(parts.pairing);
  }

  /** A guess that gives something new every time, such as a clock, was a wrong guess. It then gives no preview. */
  async preview(args: JsonObject, { read }: PreviewContext): Promise<Preview | null> {
    let latest = (await this.#take(args, read)).preview;
    if (this.isSteady || latest.before === null) return latest;
    const drifts = await differsEveryTime(latest.version, async () => {
      latest = (await this.#take(args, this.#parts.readAfresh)).preview;
      return latest.version;
    });
    this.isSteady ||= !drifts;
    return drifts ? null : latest;
  }

  /**
   * Whether a write that was answered with an error surely changed nothing. That can be known only of one that replaces
   * the thing whole, and of an edit whose old text is not in its file. An edit that fits could still land later.
   */
  async showsNoEffect(args: JsonObject, before: Preview | undefined): Promise<boolean> {
    const replacesWhole = this.pairing.replacedBy !== undefined;
    if (!before || !(replacesWhole || this.#isEditThatCannotFit(args, before))) return false;
    const now = await this.#take(args, this.#parts.readAfresh).catch(() => undefined);
    if (!now || now.preview.version !== before.version) return false;
    // An error in place of the file's text does not show whether an edit fits.
    return replacesWhole || !now.showsError;
  }

  #isEditThatCannotFit(args: JsonObject, { before }: Preview): boolean {
    const text = before ?? '';
    if (!showsFile(this.pairing) || typeof text !== 'string') return false;
    const edits = editsIn(args);
    // An edit may be meant for the text that an earlier one leaves.
    return edits.some(
      ({ old }, at) => ![text, ...edits.slice(0, at).map(({ fresh }) => fresh)].some((each) => each.includes(old)),
    );
  }

  /** With `showsError`, the thing could not be read, and the preview's `before` is the server's error. */
  async #take(args: JsonObject, read: MakeRead): Promise<{ preview: Preview; showsError?: true }> {
    const { write, pairing, hide } = this.#parts;
    const readArgs = this.#argumentsOfRead(args);
    const names = Object.values(readArgs).flat().map(String);
    const title = hide(`${names.join(', ')}, as ${pairing.read} shows it`);
    // A path can be spelt in many ways, and all of them end alike.
    const identity = names.map((name) => posix.basename(plainSpelling(name))).join();
    const end = await runToCompletion(() => read(pairing.read, readArgs));
    const version = digestOfRead(end)?.digest;
    if ('value' in end) {
      // A paired read's tool gives a `ReadReply`.
      const sides = sidesOf(write, args, pairing, textOf(end.value as ReadReply));
      return { preview: { title, identity, version, ...hiddenIn(sides, hide) } };
    }
    if (version === undefined) throw end.error;
    // The server's own error, such as "no such file", is a state like any other.
    const preview = { title, identity, version, ...hiddenIn(sidesOf(write, args, pairing, null), hide) };
    if (end.error instanceof MissingError) return { preview };
    const before = `(${pairing.read} answered with an error: ${messageOf(end.error)})`;
    return { preview: { ...preview, before }, showsError: true };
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
