import { createRequire } from 'node:module';

/** Loads a library at its first use. A fold cannot wait for `import()`, and most logs never need the library. */
export const loadLibrary = createRequire(import.meta.url);
