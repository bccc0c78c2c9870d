import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { McpServerConfig } from '../config-schema.ts';

/** The folders that a server is given in its `args`, as `notes`, `~/notes` or `--root=notes`. */
export const ownFolders = (server: McpServerConfig): string[] =>
  pathsInArgs(server).flatMap((path) => realFolder(() => path) ?? []);

/** Each argument as the path that it would be, whether or not that exists. */
export function pathsInArgs({ args, cwd, url }: McpServerConfig): string[] {
  if (url) return [];
  return args
    .map((arg) => arg.replace(/^--[\w-]+=/, '').replace(/^~(?=$|[/\\])/, homedir))
    .filter(Boolean)
    .map((path) => resolve(cwd, path));
}

/** Whether a path is this folder, or lies inside it. Links are not followed. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Whether a root lies in one of these folders, once links are followed. */
export function liesWithin(uri: string, folders: string[]): boolean {
  const root = realFolder(() => fileURLToPath(uri));
  return root !== undefined && folders.some((folder) => isInside(root, folder));
}

function realFolder(path: () => string): string | undefined {
  try {
    return statSync(path()).isDirectory() ? realpathSync(path()) : undefined;
  } catch {
    return undefined;
  }
}
