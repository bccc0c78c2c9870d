import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../../events/errors.ts';
import { type Carried, carryOver } from '../../connectors/clients/carry-over.ts';
import { isSame } from '../../connectors/clients/client-file.ts';
import { CLIENTS } from '../../connectors/clients/clients.ts';
import { proxyEntry } from '../../connectors/clients/proxy-entry.ts';
import type { Section } from '../../connectors/clients/sections.ts';
import { objectAt, textsIn, valueAt } from '../../connectors/clients/syntax.ts';
import { configOf } from '../../connectors/config.ts';
import { type ClientRecord, holdsOurKeys, OWN_SECTIONS } from '../../connectors/config-schema.ts';
import { VARIABLE } from '../../connectors/variables.ts';
import type { WantedEdit } from './client-edits.ts';
import type { ProxyConfig } from './proxy-config.ts';

const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

/** The servers of one section on their way behind the proxy, and those that have to stay in the client's file. */
export type ServerMove = {
  section: Section;
  record: ClientRecord;
  moved: (Carried & { name: string; connector: string; isNew: boolean })[];
  left: { name: string; reason: string }[];
};

/** Adds a section's servers to the proxy's file, which is not saved yet. */
export function startMove(section: Section, config: ProxyConfig): ServerMove {
  const { file, written } = section.source;
  const record = config.recordOf(section);
  const move: ServerMove = { section, record, moved: [], left: [] };
  // A client's file may itself hold calendars, mailboxes and settings of ours. It is then checked as one of ours.
  if (holdsOurKeys(written)) {
    const own = configOf(file, written).written;
    for (const key of OWN_SECTIONS) {
      for (const [name, options] of Object.entries(own[key])) {
        config.written[key][name] = options;
        config.written.interlock[name] = {
          ...objectAt(config.written.interlock, name),
          ...objectAt(own.interlock, name),
        };
        record.servers[name] = name;
      }
    }
  }
  for (const name of section.disabled) config.withdraw(record, name);
  for (const [name, given] of section.servers) {
    try {
      const carried = carryOver(section, name, given);
      const isNew = config.connectorOf(record, name) === undefined;
      const connector = config.add(record, name, carried, objectAt(written, 'interlock', name));
      move.moved.push({ ...carried, name, connector, isNew });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      config.withdraw(record, name);
      move.left.push({ name, reason: error.message });
    }
  }
  return move;
}

/** A server at a URL that has no credentials and does not answer may rely on a sign-in that only the client has. */
export function leaveUnreachable(
  move: ServerMove,
  config: ProxyConfig,
  problemOf: (connector: string) => string | undefined,
): void {
  for (const server of [...move.moved]) {
    const { name, connector, entry, isNew } = server;
    const problem = problemOf(connector);
    if (!problem || !isNew || !entry.url || entry.headers) continue;
    config.withdraw(move.record, name, true);
    move.moved.splice(move.moved.indexOf(server), 1);
    move.left.push({
      name,
      reason: 'it did not list its tools. It may be down, or need a sign-in that only the client has',
    });
  }
}

/** The change to the client's file. `storeArgs` name the store, if it is not the usual one. */
export function editFor({ section, record, moved }: ServerMove, config: ProxyConfig, storeArgs: string[]): WantedEdit {
  if (Object.keys(record.servers).length === 0) return { removed: [], set: [], listed: [] };
  const { at, client, source } = section;
  const isFirst = config.written.clients[0] === record;
  const args = [MAIN, 'mcp', '--config', config.file, ...(isFirst ? [] : ['--client', record.id]), ...storeArgs];
  // A project's entry would hide the user's entry of the same name, and with it all of the user's servers.
  const wanted = record.id.replace(client.id, 'interlock');
  const [name, value] = proxyEntry(section, { name: wanted, config: config.file, args }, moved);
  const allowLists = client === CLIENTS.gemini ? [['mcp', 'allowed'], ['allowMCPServers']] : [];
  return {
    removed: moved.map((server) => [...at, server.name]),
    set: isSame(valueAt(source.written, [...at, name]), value) ? [] : [{ path: [...at, name], value }],
    listed: allowLists.flatMap((path) => {
      const allowed = textsIn(valueAt(source.written, path));
      return allowed.length > 0 && !allowed.includes(name) ? [{ path, item: name }] : [];
    }),
  };
}

/** What the user should know about servers and settings that did not come along. */
export function notesOn({ section: { source, disabled, client, project }, moved, left }: ServerMove): string[] {
  const inHome = moved
    .filter(({ entry }) => entry.cwd === homedir() && !namesAbsolutePath(entry))
    .map(({ name }) => name);
  const where = client === CLIENTS.claude && !project ? ' in at least one project' : '';
  return [
    ...(client.opensProjects && !project && inHome.length > 0
      ? [`${inHome.join(', ')} will start in your home folder, and not in the project that ${client.title} has open.`]
      : []),
    ...left.map(({ name, reason }) => `${name} stays in ${source.file}, and is not guarded: ${reason}.`),
    ...disabled.map(
      (name) =>
        `${name} is disabled${where}, and stays in ${source.file}. To guard it, enable it and run set-up again.`,
    ),
    ...moved.flatMap(({ name, connector, dropped, isNew, entry }) => [
      ...(client === CLIENTS.other ? variablesNote(name, entry) : []),
      ...(dropped.length > 0 ? [`${name}: these settings are not carried over: ${dropped.join(', ')}.`] : []),
      ...(isNew && connector !== name
        ? [`${name} of ${source.file} is called ${connector}, since another has its name.`]
        : []),
    ]),
  ];
}

/** A server that is told where to work does not depend on the folder in which it starts. */
const namesAbsolutePath = ({ args, env }: Carried['entry']): boolean =>
  [...textsIn(args), ...textsIn(Object.values(env ?? {}))].some((text) => isAbsolute(text.replace(/^--?[\w-]+=/, '')));

/** Set-up cannot tell how a client that it does not know passes variables on. */
function variablesNote(name: string, entry: Carried['entry']): string[] {
  const variables = [...JSON.stringify(entry).matchAll(VARIABLE)].map(([, , variable]) => variable);
  if (variables.length === 0) return [];
  return [
    `${name} takes ${variables.join(', ')} from the proxy's environment. If the client passes none on, add "env" to the proxy's entry.`,
  ];
}
