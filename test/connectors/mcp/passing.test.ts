import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAIN } from '../../cli/interlock.ts';
import { desk, FILESYSTEM, LIBRARY, node, withRoots } from './desk.ts';

const libraries = (sdks) => ({
  mcpServers: Object.fromEntries(Object.entries(sdks).map(([name, sdk]) => [name, node(LIBRARY, name, sdk)])),
  interlock: Object.fromEntries(
    Object.keys(sdks).map((name) => [name, { reads: ['search', 'roots', 'change'], startSeconds: 60 }]),
  ),
});
const soon = (value) => expect.poll(value);

test('a client on the older SDK sees one server as it is', async () => {
  const { file, store } = await desk(libraries({ east: 'v1' }));
  const client = new Client({ name: 'old', version: '1' });
  await client.connect(new StdioClientTransport(node(MAIN, 'mcp', '--config', file, '--store', store)));
  onTestFinished(() => client.close());
  expect(client.getInstructions()).toBe('Be quiet in east.');
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['review']);
  expect((await client.readResource({ uri: 'library://index' })).contents[0].text).toBe('east has library://index');
  await expect(client.readResource({ uri: 'east://nothing' })).rejects.toThrow('not found');
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('resources_read');
});

describe.each(['legacy', 'auto'])('with a %s client', (mode) => {
  const watch = async (client, uri) => {
    if (mode === 'auto') return (await client.listen({ resourceSubscriptions: [uri] })).close;
    await client.subscribeResource({ uri });
    return () => client.unsubscribeResource({ uri });
  };

  test('servers on both SDKs pass everything on, and each gets only what is its own', async () => {
    const { connect, lines } = await desk(libraries({ east: 'v1', west: 'v2' }));
    const { client, call } = await connect(
      mode,
      {},
      withRoots(() => ['file:///work']),
    );
    expect(client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy');
    const notices = [];
    for (const method of ['prompts/list_changed', 'resources/list_changed', 'resources/updated'])
      client.setNotificationHandler(`notifications/${method}`, ({ params }) => notices.push(params?.uri ?? method));

    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['east__review', 'west__review']);
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
      'interlock://server/east/library://index',
      'east://hours',
      'interlock://server/west/library://index',
      'west://hours',
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(2);
    await expect(client.readResource({ uri: 'library://index' })).rejects.toThrow('Several servers');
    await expect(client.readResource({ uri: 'other://secret' })).rejects.toThrow('not found');
    if (mode === 'auto') await client.listen({ promptsListChanged: true, resourcesListChanged: true });

    for (const name of ['east', 'west']) {
      const index = `interlock://server/${name}/library://index`;
      const prompt = await client.getPrompt({ name: `${name}__review`, arguments: { topic: 'maps' } });
      expect(prompt.messages[0].content.text).toBe(`Review maps in ${name}`);
      const complete = async (ref, field) =>
        (await client.complete({ ref, argument: { name: field, value: 'ma' } })).completion.values;
      expect(await complete({ type: 'ref/prompt', name: `${name}__review` }, 'topic')).toEqual([`ma in ${name}`]);
      expect(await complete({ type: 'ref/resource', uri: `${name}://books/{title}` }, 'title')).toEqual([name]);
      expect((await client.readResource({ uri: index })).contents).toEqual([
        { uri: index, text: `${name} has library://index` },
      ]);
      await client.readResource({ uri: `${name}://books/emma` });
      expect(lines('seen').slice(-2)).toEqual([`${name} read library://index`, `${name} read ${name}://books/emma`]);
      expect((await call(`${name}__roots`, { how: '' })).content[0].text).toBe('file:///work');

      notices.length = 0;
      const stop = await watch(client, index);
      await call(`${name}__change`, { how: 'library://index' });
      await call(`${name}__change`, { how: 'lists' });
      await soon(() => notices).toEqual([index, 'prompts/list_changed', 'resources/list_changed']);
      await stop();

      const progress = [];
      const search = (how, options) => client.callTool({ name: `${name}__search`, arguments: { how } }, options);
      await search('quickly', { onprogress: (notice) => notice.message === name && progress.push(notice.progress) });
      expect(progress).toEqual([1, 2]);
      const cancel = new AbortController();
      const slow = search('slowly', { signal: cancel.signal }).catch(() => {});
      await soon(() => lines('seen')).toContain(`${name} began slowly`);
      cancel.abort();
      await slow;
      await soon(() => lines('seen')).toContain(`${name} cancelled`);
    }
    expect(lines('seen')).toContain('east unsubscribed library://index');
  });

  test('a grant holds only under the roots that the person was shown', async () => {
    const { folder, approver, connect } = await desk({
      mcpServers: { files: node(FILESYSTEM, 'scratch') },
      interlock: { files: { reads: ['read_text_file', 'list_allowed_directories'] } },
    });
    const [a, b] = ['a', 'b'].map((name) => join(realpathSync(folder), name));
    for (const each of [a, b]) mkdirSync(each);
    let root = a;
    const { client, call, goLive } = await connect(
      mode,
      {},
      withRoots(() => [pathToFileURL(root).href]),
    );
    const moveTo = async (next) => {
      root = next;
      if (mode === 'legacy') await client.sendRootsListChanged();
    };
    expect(client.getServerCapabilities().prompts).toBeUndefined();
    expect((await call('list_allowed_directories', {})).content[0].text).toContain(a);
    await goLive('files', 'write_file', { path: 'first.txt', content: 'x' });

    const note = { path: 'note.txt', content: 'hello' };
    const { id } = (await call('write_file', note)).approval;
    expect((await approver.pending())[0].scope).toEqual({
      ...note,
      interlock_roots: [pathToFileURL(a).href],
      interlock_roots_widen: true,
    });
    await approver.grant(id, { by: 'dana' });
    await moveTo(b);
    expect((await call('interlock_execute', { id })).ok).toBe(false);
    expect((await call('write_file', { ...note, interlock_roots: [pathToFileURL(a).href] })).code).toBe(
      'invalid_arguments',
    );
    expect((await call('write_file', note)).code).toBe('approval_pending');
    expect([a, b].filter((each) => existsSync(join(each, 'note.txt')))).toEqual([]);
    await moveTo(a);
    await call('write_file', note);
    expect(readFileSync(join(a, 'note.txt'), 'utf8')).toBe('hello');
  });
});

test('a write reports its progress, and one that is cancelled as it runs is not sent again', async () => {
  const { approver, connect, lines } = await desk(libraries({ east: 'v1' }));
  const { client, call, goLive } = await connect();
  await goLive('east', 'shelve', { how: 'first' }, { check: true });
  await approver.grant((await call('shelve', { how: 'slowly' })).approval.id, { by: 'dana' });
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
  await expect(client.callTool({ name: 'shelve', arguments: { how: 'slowly' } }, options)).rejects.toThrow();
  await soon(() => approver.unknown()).toHaveLength(1);
  expect((await call('shelve', { how: 'slowly' })).code).toBe('outcome_unknown');
  await soon(() => lines('seen')).toEqual(['east began slowly', 'east cancelled']);
});

test('a subscription outlives a restart of its server', async () => {
  const { client, call } = await (await desk(libraries({ east: 'v1' }))).connect();
  const updated = [];
  client.setNotificationHandler('notifications/resources/updated', ({ params }) => updated.push(params.uri));
  await client.subscribeResource({ uri: 'east://hours' });
  await call('change', { how: 'die' });
  await call('change', { how: 'east://hours' });
  // The first notice is for the time in which nobody was watching.
  await soon(() => updated).toEqual(['east://hours', 'east://hours']);
});
