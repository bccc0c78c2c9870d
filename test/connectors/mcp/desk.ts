import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { openApprover } from '../../../src/guard/open-approver.ts';
import { bundled } from '../../bundled.js';
import { nodeArgs, workspace } from '../../cli/interlock.ts';
import { openForTest } from '../../events/locations.ts';
import { recordPassedCheck } from '../passed-check.ts';

export const FILESYSTEM = bundled('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
export const MEMORY = bundled('node_modules/@modelcontextprotocol/server-memory/dist/index.js');
const NOTES = fileURLToPath(new URL('notes-server.js', import.meta.url));
export const LIBRARY = bundled('test/connectors/mcp/library-server.js');
export const node = (...args) => ({ command: process.execPath, args });
export const notes = node(NOTES, '.');

/** The options of a client that has these roots. */
export const withRoots = (roots) => ({
  capabilities: { roots: { listChanged: true } },
  prepare: (client) => client.setRequestHandler('roots/list', () => ({ roots: roots().map((uri) => ({ uri })) })),
});

/** A folder with a config and a store, clients of the proxy, and a person. */
export async function desk(config) {
  const { folder, interlock } = workspace();
  const [file, store] = [join(folder, 'mcp.json'), join(folder, 'live.db')];
  mkdirSync(join(folder, 'scratch'));
  writeFileSync(file, `\uFEFF${JSON.stringify(config, null, 2).replaceAll('\n', '\r\n')}`);
  const opened = await openForTest(store);
  const approver = await openApprover({ store: opened });
  const connector = (...args) => interlock('connector', ...args, '--config', file, '--store', store);
  const lines = (name) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').trim().split('\n') : [];

  /** Its calls do not wait for a decision, unless `env` says so. */
  async function connect(mode = 'legacy', given = {}, { capabilities, prepare } = {}) {
    const env = { INTERLOCK_WAIT: '0s', ...given };
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode }, capabilities });
    prepare?.(client);
    const args = nodeArgs('mcp', '--config', file, '--store', store);
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
    onTestFinished(() => client.close());
    async function call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      const { text } = result.content[0];
      return result.isError && text.startsWith('{') ? JSON.parse(text) : result;
    }
    async function approved(name, args) {
      await approver.grant((await call(name, args)).approval.id, { by: 'dana' });
      return call(name, args);
    }
    /** The check takes seconds, so it runs only with `check`. One test of each kind of server and config asks for that. */
    async function goLive(server, name, args, { check = false } = {}) {
      const { approval } = await call(name, args);
      // This comes before the rehearsal, or the proxy would start a check of its own.
      await recordPassedCheck(opened, server);
      await approver.grant(approval.id, { by: 'dana' });
      expect((await call(name, args)).code).toBe('dry_run');
      if (check) {
        const checked = await connector('check', server);
        expect(checked.code, checked.stdout + checked.stderr).toBe(0);
      }
      expect(await connector('enable', server, '--tools', name, '--for', '1h', '--yes')).toMatchObject({ code: 0 });
    }
    return { client, call, approved, goLive };
  }
  return { folder, file, store, approver, interlock, connector, connect, lines };
}
