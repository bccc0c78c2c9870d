import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));

export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

export const pages = ['README.md', 'CHANGELOG.md', ...filesIn('docs', /\.md$/)];
