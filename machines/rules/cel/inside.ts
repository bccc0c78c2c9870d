/**
 * Whether a path is a folder, or lies under it, once `.` and `..` are resolved. It does not look at any disk, so it
 * cannot see links. It throws if it cannot tell where a path leads.
 */
export function inside(path: string, folder: string): boolean {
  const [parts, folderParts] = [partsOf(path), partsOf(folder)];
  if (folderParts.every((part, index) => part === parts[index])) return true;
  // Windows and macOS would take these for the same folder, and Linux would not.
  if (folderParts.every((part, index) => looseName(part) === looseName(parts[index] ?? '')))
    throw new Error('the path differs from the folder only in a spelling that some disks ignore');
  return false;
}

const looseName = (part: string) => part.normalize('NFKC').toLowerCase().replaceAll(/[. ]/g, '');

function partsOf(path: string): string[] {
  const drive = /^[a-z]:[\\/]/i.test(path) ? path.slice(0, 2).toUpperCase() : undefined;
  if (!drive && !path.startsWith('/')) throw new Error('inside() needs absolute paths');
  // Only Windows takes a backslash for a slash. Some servers trim quotes and spaces, and C stops at a zero.
  if ((!drive && path.includes('\\')) || path.includes('\0') || /[\s"']$/.test(path))
    throw new Error('the path can be read in several ways');
  const parts: string[] = [];
  for (const part of path.slice(drive?.length).split(/[\\/]/)) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return [drive ?? '/', ...parts];
}
