import type { Tool as Listed } from '@modelcontextprotocol/client';
import { InputError } from '../../../../events/errors.ts';
import type { ServerEntry } from '../../config.ts';
import type { Pairing } from '../../config-schema.ts';
import { fieldsOf, type ToolField } from './fields.ts';
import { guessPairing } from './guess-pairing.ts';

/** `guessed` is true of a pairing that is not in the config file. */
export type PairedWith = { pairing: Pairing; read: Listed; guessed: boolean };

/** Each write's pairing: the one in the settings, or else a guess. Only a tool under `reads` is ever paired. */
export function pairingsOf({ name, file, settings }: ServerEntry, listed: readonly Listed[]): Map<string, PairedWith> {
  const reads = listed.filter((tool) => settings.reads.includes(tool.name));
  const pairings = new Map<string, PairedWith>();
  for (const write of listed.filter((tool) => !reads.includes(tool))) {
    const given = Object.hasOwn(settings.tools, write.name) ? settings.tools[write.name]?.preview : undefined;
    const pairing = given === undefined ? guessPairing(write, reads) : given;
    if (!pairing) continue;
    const wrong = (problem: string) =>
      new InputError(`${file}, at interlock.${name}.tools.${write.name}.preview: ${problem}. Correct it there.`);
    const read = reads.find((tool) => tool.name === pairing.read);
    if (!read) throw wrong(`"${pairing.read}" is not one of this server's reads`);
    const problem = problemWith(pairing, fieldsOf(write.inputSchema), fieldsOf(read.inputSchema));
    if (problem) throw wrong(problem);
    pairings.set(write.name, { pairing, read, guessed: given === undefined });
  }
  return pairings;
}

/** A wrong pairing would make the read fail in the same way each time, and so check nothing. */
function problemWith(
  { read, args, replacedBy }: Pairing,
  ofWrite: ToolField[],
  ofRead: ToolField[],
): string | undefined {
  const lacks = (fields: ToolField[]) => (path: string) =>
    !fields.some((field) => `${field.path}.`.startsWith(`${path}.`));
  const unknownSource = [...Object.values(args), ...(replacedBy ? [replacedBy] : [])].find(lacks(ofWrite));
  if (unknownSource) return `the write has no field "${unknownSource}"`;
  const unknownTarget = Object.keys(args).find(lacks(ofRead));
  if (unknownTarget) return `${read} has no argument "${unknownTarget}"`;
  const unfilled = ofRead.find(({ path, name, required }) => required && path === name && !Object.hasOwn(args, name));
  return unfilled && `${read} needs the argument "${unfilled.name}"`;
}
