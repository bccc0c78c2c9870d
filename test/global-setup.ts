// Bundles the programs that tests start again and again. See bundled.js.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { bundleName, ROOT } from './bundled.js';

const PROGRAMS = [
  'dist/src/cli/main.js',
  'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js',
  'node_modules/@modelcontextprotocol/server-memory/dist/index.js',
  'test/connectors/mcp/library-server.js',
  'test/connectors/mcp/record-server.js',
  'test/harness/command-agent.js',
  'test/reliability/limit-worker.js',
  'test/reliability/sends/worker.js',
  'test/reliability/worker.js',
];

/** These find files of their own, so they stay where they are. */
const NOT_BUNDLED = ['better-sqlite3', 'jsonc-parser', 'tinypool'];

/** A module still finds the files that lie beside it. */
const keepModuleUrls = {
  name: 'keep-module-urls',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, path) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path))),
  },
};

export default async function bundlePrograms() {
  if (!existsSync(join(ROOT, 'dist'))) return undefined;
  // The folder is inside the project, so that a bundle finds the libraries that it leaves out.
  const dir = mkdtempSync(join(ROOT, '.bundles-'));
  await build({
    input: Object.fromEntries(PROGRAMS.map((path) => [bundleName(path), join(ROOT, path)])),
    platform: 'node',
    external: NOT_BUNDLED,
    plugins: [keepModuleUrls],
    output: { dir, keepNames: true },
    logLevel: 'silent',
  });
  process.env.INTERLOCK_TEST_BUNDLES = dir;
  return () => rmSync(dir, { recursive: true });
}
