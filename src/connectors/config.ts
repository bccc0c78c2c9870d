import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import { InputError, messageOf } from '../../events/errors.ts';
import { useFileAs } from '../../events/file-roles.ts';
import { typosBetween } from '../../events/likely.ts';
import { decodeTextFile } from '../../events/text-file.ts';
import { guardOptions } from '../guard/guard.ts';
import { caldav } from './caldav/caldav.ts';
import { caldavOptions } from './caldav/options.ts';
import {
  configFile,
  connectorNames,
  type McpServerConfig,
  OWN_SECTIONS,
  type ServerSettings,
  server,
  serverSettings,
  type TimeSettings,
  timeSettings,
} from './config-schema.ts';
import type { Connector } from './connector-type.ts';
import { parseJsonc } from './jsonc.ts';
import { mail } from './mail/mail.ts';
import { mailOptions } from './mail/options.ts';
import { hasVariable } from './variables.ts';

export type ServerEntry = { name: string; file: string; server: McpServerConfig; settings: ServerSettings };
export type ConnectorEntry = ServerEntry | { name: string; settings: TimeSettings; open(): Promise<Connector> };
export type Config = { file: string; entries: ConnectorEntry[]; written: z.infer<typeof configFile> };

const SECTIONS = ['mcpServers', ...OWN_SECTIONS, 'interlock'];
/** Keys that belong under `interlock`. "tools" is not listed, since some clients use that key in their own entries. */
const OUR_KEYS = ['interlock', ...Object.keys(serverSettings.shape).filter((key) => key !== 'tools')];

export async function readConfig(path: string): Promise<Config> {
  const file = resolve(path);
  const config = configOf(file, await readJson(file));
  if (config.entries.length > 0) return config;
  throw new InputError(`${file} has no server to guard. Add one that is not disabled under "mcpServers".`);
}

/** Each entry that is not disabled is one connector. */
export function configOf(file: string, json: unknown): Config {
  const wrong = (place: PropertyKey[], problem: string) =>
    new InputError(`${file}, at ${place.join('.') || 'the top'}: ${problem}. Correct it there.`);
  function parse<T>(schema: z.ZodType<T>, value: unknown, ...place: string[]): T {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    throw wrong([...place, ...(issue?.path ?? [])], issue?.message ?? '');
  }

  const written = parse(configFile, json);
  const { mcpServers, interlock } = written;
  // Unknown keys are allowed, since clients have their own. But one that looks like a key of ours is a mistake.
  for (const key of Object.keys(written)) {
    const meant = SECTIONS.find((section) => key !== section && looksLike(key, section));
    if (meant) throw wrong([key], `this looks like a misspelt "${meant}"`);
    if (key !== 'interlock' && OUR_KEYS.includes(key)) throw wrong([key], 'this belongs under interlock.NAME');
  }
  const settingsOf = new Map(Object.entries(interlock));
  for (const name of settingsOf.keys()) {
    if (!connectorNames(written).includes(name))
      throw wrong(['interlock', name], 'no entry of mcpServers, caldav or mail has this name');
  }

  const besideFile = (path: string) => (hasVariable(path) ? path : resolve(dirname(file), path));
  const entries: ConnectorEntry[] = [];
  for (const [name, given] of Object.entries(mcpServers)) {
    if (given.disabled === true || given.enabled === false || isProxy(given)) continue;
    parse(guardOptions.shape.conversation, name, 'mcpServers', name);
    const misplaced = Object.keys(given).find((key) => OUR_KEYS.some((ours) => looksLike(key, ours)));
    if (misplaced) throw wrong(['mcpServers', name, misplaced], `Interlock's settings belong under interlock.${name}`);
    const { command, cwd, envFile, ...rest } = parse(server, given, 'mcpServers', name);
    entries.push({
      name,
      file,
      server: {
        ...rest,
        command: command && (cwd && hasVariable(cwd) ? command : resolvedCommand(dirname(file), command)),
        cwd: besideFile(cwd ?? ''),
        envFile: envFile && besideFile(envFile),
      },
      settings: parse(serverSettings, settingsOf.get(name) ?? {}, 'interlock', name),
    });
  }
  function addOwn<Options>(
    section: (typeof OWN_SECTIONS)[number],
    schema: z.ZodType<Options>,
    open: (options: Options) => Promise<Connector>,
  ): void {
    for (const [name, given] of Object.entries(written[section])) {
      const rival = (['mcpServers', ...OWN_SECTIONS] as const).find((each) => Object.hasOwn(written[each], name));
      if (rival !== section) throw wrong([section, name], `an entry of ${rival} has this name too`);
      parse(guardOptions.shape.conversation, name, section, name);
      const options = parse(schema, given, section, name);
      const settings = parse(timeSettings, settingsOf.get(name) ?? {}, 'interlock', name);
      entries.push({ name, settings, open: () => open(options) });
    }
  }
  addOwn('caldav', caldavOptions, caldav);
  addOwn('mail', mailOptions, mail);
  return { file, entries, written };
}

/** A command such as `./server` is a path from this folder. Any other is left for `PATH`. */
export const resolvedCommand = (folder: string, command: string): string =>
  /^\.\.?[\\/]/.test(command) ? resolve(folder, command) : command;

/** The connectors that one client is offered. The first client needs no id, and also gets those that no client lists. */
export function entriesFor({ file, entries, written: { clients } }: Config, id?: string): ConnectorEntry[] {
  const client = id === undefined ? clients[0] : clients.find((each) => each.id === id);
  if (id !== undefined && !client)
    throw new InputError(`${file} has no client "${id}". Run "interlock mcp setup" for that client again.`);
  return entries.filter(({ name }) => {
    const users = clients.filter(({ servers }) => Object.values(servers).includes(name));
    return users.some((user) => user === client) || (users.length === 0 && client === clients[0]);
  });
}

export function entryOf({ file, entries }: Config, name: string): ConnectorEntry {
  const entry = entries.find((each) => each.name === name);
  if (entry) return entry;
  throw new InputError(`${file} has no connector "${name}". It has: ${entries.map((each) => each.name).join(', ')}.`);
}

/** Whether this is the client's entry for the proxy itself. A proxy that started it would start itself without end. */
export function isProxy({ command, args }: Record<string, unknown>): boolean {
  return /(interlock\S*|cli[\\/]main\.js) mcp .*--config/.test([command, args].flat().join(' '));
}

async function readJson(file: string): Promise<unknown> {
  useFileAs('input', file);
  const bytes = await readFile(file).catch((error) => {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}. Name a JSON file with an "mcpServers" map.`);
  });
  return parseJsonc(file, decodeTextFile(file, bytes));
}

/** A looser match would refuse keys that belong to other clients. */
const looksLike = (key: string, ours: string): boolean => typosBetween(key, ours) <= 1;
