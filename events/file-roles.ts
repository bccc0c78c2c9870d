import { statSync } from 'node:fs';
import { InputError } from './errors.ts';

type Role = 'input' | 'output';

/** By device and inode, so that a link or another spelling of a path is the same file. */
const roles = new Map<string, { role: Role; path: string }>();
let enforced = false;

/** From now on, no file may be both read and written. The command line calls this as a command begins. */
export function keepInputsApart(): void {
  enforced = true;
  roles.clear();
}

/** Call it before a user's file is read or written. It throws if the file has already been given the other role. */
export function useFileAs(role: Role, path: string): void {
  const id = enforced && idOf(path);
  if (!id) return;
  const known = roles.get(id);
  // A file that has been deleted, such as a store's -wal file, may have left its inode to this one.
  const earlier = known && idOf(known.path) === id ? known : { role, path };
  roles.set(id, earlier);
  if (earlier.role === role) return;
  const [input, output] = role === 'input' ? [path, earlier.path] : [earlier.path, path];
  throw new InputError(`Writing ${output} would overwrite ${input}, which this command reads. Name another file.`);
}

/** Undefined for a device, a pipe, or a path with no file. Whoever opens the path reports what is wrong with it. */
function idOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}
