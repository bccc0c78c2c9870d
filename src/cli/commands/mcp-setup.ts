import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../../events/errors.ts';
import { type SettingsFile, snippetOf } from '../../connectors/clients/client-file.ts';
import { nested, objectAt } from '../../connectors/clients/syntax.ts';
import { configOf } from '../../connectors/config.ts';
import { risks, type ServerTools } from '../../connectors/mcp/risks.ts';
import { EXIT } from '../exit.ts';
import { commandFormatter, storeWords, usualConfig } from '../format-command.ts';
import { print, printJson, visible } from '../output.ts';
import { chooseSections } from '../setup/choose-sections.ts';
import { editClientFile, undoEdits, type WantedEdit } from '../setup/client-edits.ts';
import { editFor, leaveUnreachable, notesOn, type ServerMove, startMove } from '../setup/move.ts';
import { ProxyConfig } from '../setup/proxy-config.ts';
import { openQuestions, type Questions } from '../setup/questions.ts';
import { confirmReads, newPairings, toolsOf } from '../setup/reads.ts';
import { type CommonOptions, live, locationOf } from '../store.ts';

type Options = CommonOptions & { out?: string; config?: string; yes?: boolean; undo?: boolean };

export default async function setup(named: string | undefined, _: unknown, command: Command): Promise<number> {
  // commander gives the options that both commands have to the parent command, `mcp`.
  const options = command.optsWithGlobals<Options>();
  const out = resolve(options.out ?? options.config ?? usualConfig());
  if (options.undo) return undo(out, named && resolve(named), options);
  const questions = openQuestions(options.yes);
  try {
    const sections = await chooseSections(named, out, questions);
    const config = new ProxyConfig(out);
    const moves = sections.map((section) => startMove(section, config));
    const found = await listTools(moves, config);
    const warnings = [
      ...moves.flatMap(notesOn),
      ...found.flatMap((server) => risks(server, [out, resolve(locationOf(live(options)))])),
    ];
    if (!moves.some(({ record }) => Object.keys(record.servers).length > 0))
      throw new InputError(['There is no server to guard.', ...warnings].join(' '));

    const reads = await settleReads(found, config, questions);
    await config.save();
    console.error(`\nWrote ${visible(out)}.`);
    for (const warning of warnings) console.error(`Warning: ${visible(warning)}`);

    const files = [];
    for (const [source, wanted] of editsByFile(moves, config, options)) {
      const backup = await offerEdit(source, wanted, { out, questions, options });
      const [change] = wanted.set;
      files.push({ file: source.file, backup, entry: change && nested(change.path, change.value) });
      if (backup) continue;
      const names = wanted.removed.map((path) => path.at(-1)).join(', ');
      const bypass = `While ${source.file} still lists ${names}, the model can bypass the guard. Remove them there.`;
      if (names) warnings.unshift(bypass);
      if (names) console.error(`Warning: ${visible(bypass)}`);
    }
    const watch = commandFormatter(options, out)('approvals', 'watch');
    if (options.json) printJson({ config: out, reads, entry: files[0]?.entry, files, warnings });
    else
      print(
        '',
        `Every other tool counts as a write, until you add it to "reads" in ${visible(out)}.`,
        'To let ordinary writes run without asking, start from: interlock rules init',
        `To hear of each request, set "notify" to "desktop" or a URL under interlock.NAME in ${visible(out)}.`,
        `A new server starts in dry run. Restart the client, and decide its writes with: ${watch}`,
      );
    return EXIT.ok;
  } finally {
    questions.close();
  }
}

async function undo(out: string, file: string | undefined, { json }: Options): Promise<number> {
  const restored = await undoEdits(out, file);
  if (restored.length === 0)
    throw new InputError(
      `There is no edit of ${file ?? "a client's file"} to undo for ${out}. If set-up had --out, give it again.`,
    );
  if (json) printJson({ restored });
  else print(...restored.map((each) => `${visible(each)} lists its own servers again, unguarded. Restart the client.`));
  return EXIT.ok;
}

/** Servers that an earlier run has moved are listed too, since they may have new tools. */
async function listTools(moves: ServerMove[], config: ProxyConfig): Promise<ServerTools[]> {
  const isMoved = (name: string) => moves.some(({ record }) => Object.values(record.servers).includes(name));
  const servers = configOf(config.file, config.written).entries.filter((entry) => 'server' in entry);
  console.error('Starting each server to list its tools. No tool is called.');
  const found = await Promise.all(servers.filter(({ name }) => isMoved(name)).map(toolsOf));
  const problemOf = (name: string) => found.find(({ entry }) => entry.name === name)?.problem;
  for (const move of moves) leaveUnreachable(move, config, problemOf);
  return found.filter(({ entry }) => isMoved(entry.name));
}

/** Puts the user's answers in the config, with the pairings that follow from them. Gives each server's reads. */
async function settleReads(found: ServerTools[], { written }: ProxyConfig, questions: Questions) {
  const readsOf: Record<string, string[]> = {};
  for (const server of found) {
    const { name } = server.entry;
    const { reads, writes } = await confirmReads(server, questions);
    const tools = { ...objectAt(written.interlock, name, 'tools') };
    for (const { write, pairing } of newPairings(server, reads)) {
      tools[write] = { ...objectAt(tools, write), preview: pairing };
      console.error(visible(`${name}: ${write} is previewed and checked with ${pairing.read}.`));
    }
    written.interlock[name] = {
      ...objectAt(written.interlock, name),
      reads,
      ...(writes.length > 0 && { writes }),
      ...(Object.keys(tools).length > 0 && { tools }),
    };
    readsOf[name] = reads;
  }
  return readsOf;
}

/** The files that need a change, each with the changes of all its sections. */
function editsByFile(moves: ServerMove[], config: ProxyConfig, options: Options): Map<SettingsFile, WantedEdit> {
  const edits = new Map<SettingsFile, WantedEdit>();
  for (const move of moves) {
    const { removed, set, listed } = editFor(move, config, storeWords(options));
    const proxy = set[0]?.path.at(-1);
    if (proxy && listed.length === 0 && move.section.isBlocked(proxy)) {
      const blocked = `Other settings of ${move.section.client.title} would keep "${proxy}" from starting. Allow it there, as in mcp.allowed.`;
      console.error(`Warning: ${visible(blocked)}`);
    }
    if (removed.length + set.length + listed.length === 0) continue;
    const edit = edits.get(move.section.source) ?? { removed: [], set: [], listed: [] };
    edit.removed.push(...removed);
    edit.set.push(...set);
    edit.listed.push(...listed);
    edits.set(move.section.source, edit);
  }
  return edits;
}

/** Edits the file if the user says yes, and gives its backup. Otherwise it prints what to change by hand. */
async function offerEdit(
  source: SettingsFile,
  wanted: WantedEdit,
  { out, questions, options }: { out: string; questions: Questions; options: Options },
): Promise<string | undefined> {
  const { file } = source;
  const names = wanted.removed.map((path) => path.at(-1)).join(', ');
  const question = names ? `Replace ${names} with the proxy in ${file}?` : `Add the proxy to ${file}?`;
  console.error();
  try {
    if ((options.yes || !options.json) && (await questions.confirm(question))) {
      const backup = await editClientFile(out, source, wanted);
      const undoIt = commandFormatter(options, out)('mcp', 'setup', '--undo', file);
      console.error(`Done. The backup is ${visible(backup)}\nTo undo it: ${visible(undoIt)}`);
      return backup;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(`Warning: ${visible(error.message)}`);
  }
  if (options.json) return undefined;
  for (const change of wanted.set) print(`Add this to ${visible(file)}:`, '', snippetOf(file, change), '');
  for (const { path, item } of wanted.listed) print(visible(`Add "${item}" to ${path.join('.')} in ${file}.`));
  return undefined;
}
