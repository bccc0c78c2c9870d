import { dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of a file in the package's docs/. This module runs from dist/. */
export const inDocs = (name: string): string => fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url));

/** Tells an editor where the JSON Schema of a file is. */
export const schemaLine = (file: string, kind: 'scenario' | 'rules'): string =>
  `# yaml-language-server: $schema=${relative(dirname(file), inDocs(`${kind}.schema.json`)).replaceAll('\\', '/')}\n`;
