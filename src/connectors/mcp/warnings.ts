import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Tool as Listed } from '@modelcontextprotocol/client';
import type { ServerEntry } from '../config.ts';

/** A server's tools, or the `problem` that kept it from listing them. */
export type ServerTools = { entry: ServerEntry; tools: Listed[]; problem?: string };

/** Warnings about one server. `protectedPaths` are Interlock's own files, which no tool should reach. */
export function risks({ entry: { name, server }, tools, problem }: ServerTools, protectedPaths: string[]): string[] {
  const holds = (folder: string, path: string) => {
    const way = relative(resolve(server.cwd, folder), dirname(path));
    return way.split(sep)[0] !== '..' && !isAbsolute(way);
  };
  const reached = protectedPaths.find((path) => server.args.some((folder) => folder && holds(folder, path)));
  const shell = tools.find((tool) => /shell|bash|terminal|(run|exec\w*|start)_(command|process)/i.test(tool.name));
  return [
    problem && `${problem} All of its tools count as writes.`,
    reached && `${name} is given a folder that holds ${reached}. A write there could bypass the guard.`,
    shell && `${name} has ${shell.name}. An approved command could bypass the guard from then on.`,
  ].filter((warning) => typeof warning === 'string');
}
