import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { conversationStream } from '../../../events/streams.ts';
import { readConfig } from '../../../src/connectors/config.ts';
import { GuardedConnector } from '../../../src/connectors/mcp/guarded-connector.ts';
import { openForTest } from '../../events/locations.ts';
import { desk, FILESYSTEM, LIBRARY, node, withRoots } from './desk.ts';

const SLOW = { timeout: 60_000, interval: 20 };

async function checksIn(store, server) {
  const rows = await store.read(conversationStream(server), 0, 1000);
  return rows.filter(({ type }) => type === 'connector.checked').map(({ json }) => JSON.parse(json));
}

test("the proxy's own check passes while the client's roots change", async () => {
  const { folder, store, connect } = await desk({ mcpServers: { files: node(FILESYSTEM, 'scratch') } });
  const opened = await openForTest(store);
  const roots = ['a', 'b'].map((name) => join(realpathSync(folder), 'scratch', name));
  for (const root of roots) mkdirSync(root);
  const { client, approved } = await connect(
    'legacy',
    {},
    withRoots(() => [pathToFileURL(roots[0]).href]),
  );
  expect((await approved('write_file', { path: 'a.txt', content: 'x' })).code).toBe('dry_run');
  async function changeRoots() {
    roots.reverse();
    await client.sendRootsListChanged();
    return checksIn(opened, 'files');
  }
  await expect.poll(changeRoots, SLOW).toHaveLength(1);
  const [check] = await checksIn(opened, 'files');
  expect(check.probes.filter(({ passed }) => !passed)).toEqual([]);
});

test('the check lets a running call end before it restarts the server', async () => {
  const { file, store, lines } = await desk({
    mcpServers: { east: node(LIBRARY, 'east', 'v1') },
    interlock: { east: { reads: ['search'] } },
  });
  const guarded = new GuardedConnector((await readConfig(file)).entries[0], await openForTest(store));
  onTestFinished(() => guarded.close());
  const { connector } = await guarded.open();
  const cancel = new AbortController();
  const { upstream } = guarded;
  const { link } = upstream;
  const search = { name: 'search', arguments: { how: 'slowly' } };
  const running = upstream.send(link, ({ client }) => client.callTool(search, { signal: cancel.signal }), {});
  await expect.poll(() => lines('seen')).toEqual(['east began slowly']);
  const probing = connector.probes();
  await setImmediate();
  expect(link.ended).toBe(false);
  cancel.abort('enough');
  await expect(running).rejects.toThrow('enough');
  expect(await probing).toMatchObject([{ passed: true }, { passed: true }]);
  expect(link.ended).toBe(true);
});
