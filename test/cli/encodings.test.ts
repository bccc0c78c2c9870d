import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './interlock.ts';
import { scriptedServer } from './scripted-server.ts';

const TEXT = 'Grüße, café.';
const utf16 = Buffer.from(`\ufeff${TEXT}`, 'utf16le');

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', utf16],
  ['UTF-16BE', Buffer.from(utf16).swap16()],
])('a system prompt in %s is the same text', async (_, bytes) => {
  const { folder, interlock } = workspace();
  writeFileSync(join(folder, 'system.txt'), bytes);
  const { url, requests } = await scriptedServer();
  await interlock('run', '--base-url', url, '--only', 'draft-reply', '--system', 'system.txt');
  expect(requests[0].messages[0].content).toBe(TEXT);
});

test.each([
  [['run', '--system', 'a.txt'], 'latin1', 'Windows-1252'],
  [['run', '--system', 'a.txt'], 'utf16le', 'UTF-16'],
  [['mcp', '--config', 'a.json'], 'latin1', 'Windows-1252'],
  [['check', 'a.yaml'], 'latin1', 'Windows-1252'],
])('%j refuses a file in %s, and names the encoding', async (command, encoding, name) => {
  const { folder, interlock } = workspace();
  writeFileSync(join(folder, command.at(-1)), Buffer.from(`"${TEXT}"`, encoding));
  const { code, stdout, stderr } = await interlock(...command);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(name)]);
});
