import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Tool as Listed } from '@modelcontextprotocol/client';
import { isProxy, type ServerEntry } from '../config.ts';
import { VARIABLE } from '../config-schema.ts';

/** A server's tools, or the `problem` that kept it from listing them. */
export type ServerTools = { entry: ServerEntry; tools: Listed[]; problem?: string };

/** Warnings about servers that the client could still reach directly, without the guard. */
export function bypasses(file: string, written: Record<string, unknown>, servers: ServerEntry[]): string[] {
  const direct = (map: unknown) => Object.keys(map ?? {}).filter((name) => !isProxy(Object(Object(map)[name])));
  const others = [
    ...direct(written.mcpServers).filter((name) => !servers.some((server) => server.name === name)),
    ...direct(written.servers),
    ...Object.values(written.projects ?? {}).flatMap((project) => direct(Object(project).mcpServers)),
  ];
  return [
    `While ${file} still lists ${servers.map(({ name }) => name).join(', ')}, the model can bypass the guard. Remove them there.`,
    ...others.map(
      (name) => `${name} is disabled or listed elsewhere in that file, and if used would bypass the guard.`,
    ),
  ];
}

/** Warnings about one server. `protectedPaths` are Interlock's own files, which no tool should reach. */
export function risks({ entry: { name, server }, tools, problem }: ServerTools, protectedPaths: string[]): string[] {
  const holds = (folder: string, path: string) => {
    const way = relative(resolve(server.cwd, folder), dirname(path));
    return way.split(sep)[0] !== '..' && !isAbsolute(way);
  };
  const reached = protectedPaths.find((path) => server.args.some((folder) => folder && holds(folder, path)));
  const shell = tools.find((tool) => /shell|bash|terminal|(run|exec\w*|start)_(command|process)/i.test(tool.name));
  const texts = Object.values(server.url ? server.headers : server.env);
  const variables = texts.flatMap((text) => [...text.matchAll(VARIABLE)].map(([, variable]) => variable));
  return [
    variables.length > 0 &&
      `${name} takes ${variables.join(', ')} from the proxy's environment. If the client passes none on, add "env" to the entry below.`,
    problem && `${problem} All of its tools count as writes.`,
    reached && `${name} is given a folder that holds ${reached}. A write there could bypass the guard.`,
    shell && `${name} has ${shell.name}. An approved command could bypass the guard from then on.`,
  ].filter((warning) => typeof warning === 'string');
}
