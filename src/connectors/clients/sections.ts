import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isProxy } from '../config.ts';
import { type SettingsFile, settingsIfAny } from './client-file.ts';
import { CLIENTS, type Client, clientOf, PROJECT_FILES, userFiles } from './clients.ts';
import { type KeyPath, objectAt, textsIn, valueAt } from './syntax.ts';

/** One map of servers in a client's file. Claude Code has one for the user, and one for each project. */
export type Section = {
  source: SettingsFile;
  client: Client;
  at: KeyPath;
  project?: string;
  /** The entries that the client would start, apart from the proxy's own. */
  servers: [name: string, entry: Record<string, unknown>][];
  disabled: string[];
  /** Whether the client's other settings would keep an entry of this name from starting. */
  isBlocked(server: string): boolean;
  /** The tools of a server that the client's other settings take away. */
  deniedTools(server: string): string[];
};

/** The clients' files that exist, for this user and for the project in this folder. */
export function findClientFiles(folder: string): string[] {
  const files = [...userFiles().map(([file]) => file), ...[...PROJECT_FILES.keys()].map((file) => join(folder, file))];
  return [...new Set(files)].filter((file) => existsSync(file));
}

export function sectionsOf(source: SettingsFile): Section[] {
  const { file, written } = source;
  const { client, project } = clientOf(file, written);
  const maps: [KeyPath, string | undefined][] = [[[client.map], project]];
  if (client === CLIENTS.vscode) maps.push([['mcp', 'servers'], project]);
  if (client === CLIENTS.claude)
    for (const folder of Object.keys(objectAt(written, 'projects')))
      maps.push([['projects', folder, 'mcpServers'], folder]);

  return maps.flatMap(([at, project]) => {
    const map = objectAt(written, ...at);
    if (Object.keys(map).length === 0) return [];
    const limits =
      client === CLIENTS.claude
        ? claudeLimits(source, project)
        : client === CLIENTS.gemini
          ? geminiLimits(source)
          : undefined;
    const entries = Object.keys(map)
      .map((name): Section['servers'][number] => [name, objectAt(map, name)])
      .filter(([, entry]) => !isProxy(entry));
    const disabled = entries
      .filter(([name, entry]) => entry.disabled === true || entry.enabled === false || limits?.isDisabled(name))
      .map(([name]) => name);
    const isBlocked = limits?.isDisabled ?? (() => false);
    const servers = entries.filter(([name]) => !disabled.includes(name));
    return [
      { source, client, at, project, servers, disabled, isBlocked, deniedTools: limits?.deniedTools ?? (() => []) },
    ];
  });
}

/** What a client's settings outside an entry say about it. */
type ClientRestrictions = { isDisabled(server: string): boolean; deniedTools: Section['deniedTools'] };

const afterPrefix = (names: string[], prefix: string) =>
  names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));

function claudeLimits({ file, written }: SettingsFile, project?: string): ClientRestrictions {
  const { CLAUDE_CONFIG_DIR } = process.env;
  const isShared = file.endsWith('.mcp.json');
  const user = isShared ? settingsIfAny(join(CLAUDE_CONFIG_DIR || homedir(), '.claude.json')) : written;
  const projects = objectAt(user, 'projects');
  // One proxy serves every project, so what any project takes away from the user's servers is taken away in all.
  const folders = project ? [project] : Object.keys(projects);
  const settings = [
    settingsIfAny(join(CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json')),
    ...folders.flatMap((folder) => [
      objectAt(projects, folder),
      settingsIfAny(join(folder, '.claude', 'settings.json')),
      settingsIfAny(join(folder, '.claude', 'settings.local.json')),
    ]),
  ];
  const listed = (...path: KeyPath) => settings.flatMap((each) => textsIn(valueAt(each, path)));
  const denied = listed('permissions', 'deny');
  const disabled = [...listed('disabledMcpServers'), ...(isShared ? listed('disabledMcpjsonServers') : [])];
  const prefix = (server: string) => `mcp__${server.replace(/[^\w-]/g, '_')}`;
  return {
    isDisabled: (server) =>
      disabled.includes(server) || denied.includes(prefix(server)) || denied.includes(`${prefix(server)}__*`),
    deniedTools: (server) => afterPrefix(denied, `${prefix(server)}__`),
  };
}

function geminiLimits({ file, written }: SettingsFile): ClientRestrictions {
  const userFile = userFiles().find(([, client]) => client === CLIENTS.gemini)?.[0] ?? file;
  const settings = [written, settingsIfAny(userFile)];
  const listed = (...path: KeyPath) => settings.flatMap((each) => textsIn(valueAt(each, path)));
  const enablement = settingsIfAny(join(dirname(userFile), 'mcp-server-enablement.json'));
  const allowed = [...listed('mcp', 'allowed'), ...listed('allowMCPServers')];
  const excluded = [...listed('mcp', 'excluded'), ...listed('excludeMCPServers')];
  const denied = [...listed('tools', 'exclude'), ...listed('excludeTools')];
  return {
    isDisabled: (server) =>
      excluded.includes(server) ||
      (allowed.length > 0 && !allowed.includes(server)) ||
      valueAt(enablement, [server.toLowerCase(), 'enabled']) === false,
    deniedTools: (server) => [
      ...denied,
      ...afterPrefix(denied, `${server}__`),
      ...afterPrefix(denied, `mcp_${server}_`),
    ],
  };
}
