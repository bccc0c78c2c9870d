import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { McpServerConfig } from '../config-schema.ts';

/** The folders that a server is given in its `args`, as `notes`, `~/notes` or `--root=notes`. */
export function ownFolders({ args, cwd, url }: McpServerConfig): string[] {
  if (url) return [];
  return args.flatMap((arg) => {
    const path = arg.replace(/^--[\w-]+=/, '').replace(/^~(?=$|[/\\])/, homedir);
    return (path && realFolder(() => resolve(cwd, path))) || [];
  });
}

/** Whether a root lies in one of these folders, once links are followed. */
export function liesWithin(uri: string, folders: string[]): boolean {
  const root = realFolder(() => fileURLToPath(uri));
  if (root === undefined) return false;
  return folders.map((folder) => relative(folder, root)).some((way) => way.split(sep)[0] !== '..' && !isAbsolute(way));
}

function realFolder(path: () => string): string | undefined {
  try {
    return statSync(path()).isDirectory() ? realpathSync(path()) : undefined;
  } catch {
    return undefined;
  }
}
