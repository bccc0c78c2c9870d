import { isProxy } from '../config.ts';
import type { Carried } from './carry-over.ts';
import { CLIENTS } from './clients.ts';
import type { Section } from './sections.ts';
import { objectAt, textsIn } from './syntax.ts';

/** Codex gives up on a call after this long, unless the entry says otherwise. */
const CODEX_CALL_SECONDS = 60;

/**
 * The entry that starts the proxy, in the client's notation. If the section has one for this config already, it keeps
 * its name and whatever the user has added to it.
 */
export function proxyEntry(
  section: Section,
  proxy: { name: string; config: string; args: string[] },
  servers: Carried[],
): [name: string, entry: Record<string, unknown>] {
  const { client, source, at } = section;
  const map = objectAt(source.written, ...at);
  const name = proxyNameIn(section, proxy.config) ?? freeName(proxy.name, Object.keys(map));
  const entry: Record<string, unknown> = {
    ...(client === CLIENTS.vscode && { type: 'stdio' }),
    command: process.execPath,
    args: proxy.args,
    ...objectAt(map, name),
  };
  const passed: Carried['passed'] = Object.assign({}, ...servers.map((server) => server.passed));
  const variables = Object.keys(passed);
  if (client !== CLIENTS.codex)
    return [name, variables.length > 0 ? { ...entry, env: { ...passed, ...objectAt(entry, 'env') } } : entry];

  if (variables.length > 0) entry.env_vars = [...new Set([...textsIn(entry.env_vars), ...variables])];
  const slowest = Math.max(0, ...servers.map(({ settings }) => settings.timeoutSeconds ?? 0));
  if (slowest > 0) entry.tool_timeout_sec = Math.max(Number(entry.tool_timeout_sec ?? 0), slowest + CODEX_CALL_SECONDS);
  return [name, entry];
}

/** The name of the entry that starts the proxy on this config, if the section has one. */
export function proxyNameIn({ source, at }: Section, config: string): string | undefined {
  const map = objectAt(source.written, ...at);
  return Object.keys(map).find(
    (name) => isProxy(objectAt(map, name)) && textsIn(objectAt(map, name).args).includes(config),
  );
}

/** The wanted name, or else the first of `NAME-2`, `NAME-3` and so on that is not taken. */
export function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = `${wanted}-${count}`;
  return name;
}
