import { dirname } from 'node:path';
import type { Tool as Listed } from '@modelcontextprotocol/client';
import type { ServerEntry } from '../config.ts';
import { isInside, pathsInArgs } from './own-folders.ts';

/** A server's tools, or the `problem` that kept it from listing them. */
export type ServerTools = { entry: ServerEntry; tools: Listed[]; problem?: string };

/** Warnings about one server. `protectedPaths` are Interlock's own files, which no tool should reach. */
export function risks({ entry: { name, server }, tools, problem }: ServerTools, protectedPaths: string[]): string[] {
  const folders = pathsInArgs(server);
  const reached = protectedPaths.find((path) => folders.some((folder) => isInside(dirname(path), folder)));
  const shell = tools.find((tool) => /shell|bash|terminal|(run|exec\w*|start)_(command|process)/i.test(tool.name));
  return [
    problem && `${problem} All of its tools count as writes.`,
    reached && `${name} is given a folder that holds ${reached}. A write there could bypass the guard.`,
    shell && `${name} has ${shell.name}. An approved command could bypass the guard from then on.`,
  ].filter((warning) => typeof warning === 'string');
}
