import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The name of a program's bundle. */
export const bundleName = (path) => path.replaceAll(/\W/g, '-');

/**
 * The file to start for one of the programs that global-setup.ts lists. In a test run that is its bundle, which starts
 * three times as fast as its hundreds of modules. Elsewhere, as in `npm run kills`, it is the program itself.
 */
export function bundled(path) {
  const folder = process.env.INTERLOCK_TEST_BUNDLES;
  return folder ? join(folder, `${bundleName(path)}.js`) : join(ROOT, path);
}
