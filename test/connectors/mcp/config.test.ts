import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../../../src/connectors/config.ts';
import { scratchFolder } from '../../events/locations.ts';

const mcpServers = { a: { command: 'x' } };

test.each([
  [{ mcpServers, interlok: {} }, 'misspelt "interlock"'],
  [{ mcpServers, interlock: { a: { read: [] } } }, 'at interlock.a: there is no setting "read"'],
  [{ mcpServers, interlock: { b: {} } }, 'at interlock.b'],
  [{ mcpServers: { a: { command: 'x', reads: [] } } }, 'belong under interlock.a'],
  [{ mcpServers: { a: {} } }, 'either a "command" or a "url"'],
  [{ mcpServers: { a: { command: 'x', disabled: true } } }, 'no server to guard'],
  [{ caldav: { c: { url: 'https://dav.example.test/', username: 'dana' } } }, 'at caldav.c.passwordEnv'],
  [{ mail: { m: { address: 'dana@example.test', imap: 'mail.example.test' } } }, 'at mail.m.imap'],
  [{ mcpServers, mail: { a: {} } }, 'at mail.a: an entry of mcpServers has this name too'],
  ['{\n"token":\nsecret\n}', 'at line 3: this is not JSON'],
])('%j is refused with its place', async (config, words) => {
  const file = join(scratchFolder(), 'mcp.json');
  writeFileSync(file, typeof config === 'string' ? config : JSON.stringify(config));
  await expect(readConfig(file)).rejects.toThrow(words);
});

test('a connector may have a name that every object has', async () => {
  const file = join(scratchFolder(), 'mcp.json');
  const calendar = { url: 'https://dav.example.test/', username: 'dana', passwordEnv: 'PASSWORD' };
  writeFileSync(
    file,
    JSON.stringify({ mcpServers: { constructor: { command: 'x' } }, caldav: { toString: calendar } }),
  );
  expect((await readConfig(file)).entries).toMatchObject([
    { name: 'constructor', settings: { ttlSeconds: 900 } },
    { name: 'toString', settings: { ttlSeconds: 900 } },
  ]);
});
