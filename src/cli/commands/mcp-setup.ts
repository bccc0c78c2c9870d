import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { InputError, messageOf } from '../../../events/errors.ts';
import { clip } from '../../../events/text.ts';
import { readConfig, type ServerEntry } from '../../connectors/config.ts';
import type { Pairing } from '../../connectors/config-schema.ts';
import { mayBeRead } from '../../connectors/mcp/offer.ts';
import { pairingsOf } from '../../connectors/mcp/previews/pairings.ts';
import { Upstream } from '../../connectors/mcp/upstream.ts';
import { bypasses, risks, type ServerTools } from '../../connectors/mcp/warnings.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { commandFormatter, storeWords, usualConfig } from '../format-command.ts';
import { print, printJson, visible } from '../output.ts';
import { type CommonOptions, live, locationOf } from '../store.ts';

const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

export default async function setup(clientConfig: string, _: unknown, command: Command): Promise<number> {
  // commander gives the options that both commands have to the parent command, `mcp`.
  const options = command.optsWithGlobals<CommonOptions & { out?: string; config?: string }>();
  const { file, entries, written } = await readConfig(clientConfig);
  const out = resolve(options.out ?? options.config ?? usualConfig());
  if (existsSync(out)) throw new InputError(`${out} exists, and is left as it is. Name a new file with --out.`);

  const servers = entries.filter((entry) => 'server' in entry);
  console.error('Starting each server to list its tools. No tool is called.');
  const found = await Promise.all(servers.map(toolsOf));
  const reads = await confirmReads(found);

  const guarded = servers.map(({ name, server: { command, cwd } }) => [
    name,
    // Paths were relative to the client's file, and ours is elsewhere.
    { ...written.mcpServers[name], ...(command && { command, cwd }) },
  ]);
  const pairings = new Map(found.map((server) => [server.entry.name, newPairings(server, reads)]));
  const settings = servers.map(({ name }) => {
    const given = written.interlock[name] ?? {};
    const tools = { ...Object(given.tools) };
    for (const [write, preview] of pairings.get(name) ?? []) tools[write] = { ...tools[write], preview };
    return [name, { ...given, reads: reads.get(name), ...(Object.keys(tools).length > 0 && { tools }) }];
  });
  const config = {
    mcpServers: Object.fromEntries(guarded),
    ...(Object.keys(written.caldav).length > 0 && { caldav: written.caldav }),
    interlock: Object.fromEntries([
      ...Object.entries(written.interlock).filter(([name]) => Object.hasOwn(written.caldav, name)),
      ...settings,
    ]),
  };
  await writeOut(out, `${JSON.stringify(config, null, 2)}\n`, 0o600);

  const args = [MAIN, 'mcp', '--config', out, ...storeWords(options)];
  const entry = { mcpServers: { interlock: { command: process.execPath, args } } };
  const warnings = [
    ...bypasses(file, written, servers),
    ...found.flatMap((server) => risks(server, [out, resolve(locationOf(live(options)))])),
  ];
  for (const warning of warnings) console.error(`Warning: ${visible(warning)}`);
  if (options.json) printJson({ config: out, reads: Object.fromEntries(reads), entry, warnings });
  else {
    print(`Wrote ${visible(out)}. In ${visible(file)}, replace "mcpServers" with this, and restart the client:`, '');
    print(JSON.stringify(entry, null, 2), '');
    for (const [name, pairs] of pairings) {
      for (const [write, { read }] of pairs) print(visible(`${name}: ${write} is previewed and checked with ${read}.`));
    }
    print(`Every other tool counts as a write, until you add it to "reads" in ${visible(out)}.`);
    print(
      `Every server starts in dry run. Decide its writes with: ${commandFormatter(options, out)('approvals', 'watch')}`,
    );
  }
  return EXIT.ok;
}

/** The writes that the client's file does not pair yet, each with the confirmed read that shows what it replaces. */
function newPairings({ entry, tools }: ServerTools, reads: Map<string, string[]>): [write: string, Pairing][] {
  const settings = { ...entry.settings, reads: reads.get(entry.name) ?? [] };
  return [...pairingsOf({ ...entry, settings }, tools)].flatMap(([write, { pairing, guessed }]) =>
    guessed ? [[write, pairing]] : [],
  );
}

async function toolsOf(entry: ServerEntry): Promise<ServerTools> {
  const upstream = new Upstream(entry, {});
  try {
    return { entry, tools: await upstream.tools(true) };
  } catch (error) {
    return { entry, tools: [], problem: messageOf(error) };
  } finally {
    await upstream.close();
  }
}

/** A tool counts as a read only if the user answers yes. If the input ends early, the remaining tools stay writes. */
async function confirmReads(found: ServerTools[]): Promise<Map<string, string[]>> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const answers = terminal[Symbol.asyncIterator]();
  const reads = new Map<string, string[]>();
  for (const { entry, tools } of found) {
    const writes = tools.filter((tool) => !mayBeRead(tool, entry.settings)).map(({ name }) => name);
    for (const name of entry.settings.reads.filter((read) => writes.includes(read)))
      console.error(visible(`${entry.name} says that ${name} changes things, so it is taken out of "reads".`));
    const confirmed = entry.settings.reads.filter((name) => !writes.includes(name));
    for (const { name, description = '', annotations } of tools) {
      if (annotations?.readOnlyHint !== true || confirmed.includes(name) || writes.includes(name)) continue;
      console.error(`\n${visible(`${entry.name} says that ${name} only reads: ${clip(description, 160)}`)}`);
      process.stderr.write('Let it run without approval? [y/N] ');
      const { value = '' } = await answers.next();
      const yes = /^y(es)?$/i.test(value.trim());
      if (!process.stdin.isTTY) console.error(yes ? 'yes' : 'no');
      if (yes) confirmed.push(name);
    }
    reads.set(entry.name, confirmed);
  }
  terminal.close();
  console.error();
  return reads;
}
