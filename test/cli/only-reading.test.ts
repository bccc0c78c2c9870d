import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { quoted } from '../../src/reports/text.ts';
import { notes } from '../connectors/mcp/desk.ts';
import { openForTest } from '../events/locations.ts';
import { workspace } from './interlock.ts';

const filesIn = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'hex')]);

test.each([
  ['verify', 2],
  ['report latest', 2],
  ['export latest --out run.jsonl', 2],
  ['backup copy.db', 2],
  ['rules show', 2],
  ['runs', 0],
  ['approvals list', 0],
])('%s makes no store of an empty file', async (command, code) => {
  const { folder, interlock } = workspace();
  writeFileSync(join(folder, 'empty.db'), '');
  const outcome = await interlock(...command.split(' '), '--store', 'empty.db');
  expect(filesIn(folder)).toEqual([['empty.db', '']]);
  expect(outcome).toMatchObject({ code, stderr: code ? expect.stringContaining('There is no store at') : '' });
});

test('verify makes no store of a database with no tables', async () => {
  const { folder, interlock } = workspace();
  new Sqlite(join(folder, 'blank.db')).exec('VACUUM').close();
  const before = filesIn(folder);
  const { stderr } = await interlock('verify', 'blank.db');
  expect(filesIn(folder)).toEqual(before);
  expect(stderr).toContain('There is no store at blank.db');
});

test('connector status makes no store', async () => {
  const { folder, interlock } = workspace();
  writeFileSync(join(folder, 'mcp.json'), JSON.stringify({ mcpServers: { notes } }));
  const { stdout } = await interlock('connector', 'status', '--config', 'mcp.json', '--store', 'live.db');
  expect(stdout).toContain('notes is in dry run');
  expect(readdirSync(folder)).not.toContain('live.db');
});

test('verify names the store that it checked, and the live store that it did not', async () => {
  const { folder, run } = workspace();
  const home = { HOME: join(folder, 'home'), USERPROFILE: join(folder, 'home') };
  const [runs, live] = [join('.interlock', 'log.db'), join(home.HOME, '.interlock', 'live.db')];
  const verify = (...args) => run(['verify', ...args], home);
  const hint = `The store of live work was not checked. To check it, run: interlock verify --store ${quoted(live)}`;
  await openForTest(live);
  expect(await verify()).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });

  await run(['run', '--only', 'draft-reply'], home);
  const { code, stdout } = await verify();
  expect([code, stdout]).toEqual([0, expect.stringContaining(` of ${runs}: chains`)]);
  expect(stdout).toContain(hint);
  expect(JSON.parse((await verify('--json')).stdout)).toMatchObject({ checked: runs, notChecked: live });
  expect((await verify('--store', runs)).stdout).not.toContain('not checked');
  expect((await verify('--store', live)).stdout).toContain(`Nothing was checked: ${live} is empty`);
});
