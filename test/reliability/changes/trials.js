import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openApprover, sqliteStore } from '../../../dist/src/index.js';
import { seeded } from '../../../dist/src/scenarios/random.js';
import { bundled } from '../../bundled.js';
import { SERVERS } from './servers.js';

const MAIN = bundled('dist/src/cli/main.js');
const MOMENTS = ['after the read', 'during the request', 'before the grant', 'after the grant'];

/**
 * Makes `count` writes through the proxy while someone else changes the same thing, and `count` while they change
 * something else or nothing. The proxy has the settings that `mcp setup` writes. The person grants every request.
 */
export async function tryChanges(name, count, seed) {
  const server = SERVERS[name];
  const random = seeded(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-')));
  const [folder, given, config, db] = ['data', 'client.json', 'mcp.json', 'live.db'].map((each) => join(home, each));
  const interlock = (args, input) =>
    execFileSync(process.execPath, [MAIN, ...args, '--store', db], { input, stdio: 'pipe' });
  mkdirSync(folder);
  writeFileSync(given, JSON.stringify({ mcpServers: { [name]: server.entry(folder) } }));
  interlock(['mcp', 'setup', given, '--out', config], 'y\n'.repeat(20));

  const store = await sqliteStore(db);
  const approver = await openApprover({ store });
  const client = new Client({ name: 'trials', version: '1' });
  const args = [MAIN, 'mcp', '--wait', '0s', '--config', config, '--store', db];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));

  async function call(name, args) {
    const { isError, content } = await client.callTool({ name, arguments: args });
    return isError && content[0].text.startsWith('{') ? JSON.parse(content[0].text) : { code: 'ok' };
  }

  /** Gives the code with which the write ended. */
  async function play(tool, { reads, write }, change, moment) {
    const at = (now) => now === moment && change();
    for (const read of reads) await call(...read);
    at('after the read');
    const delayMs = 8 * random();
    const [asked] = await Promise.all([call(tool, write), sleep(delayMs).then(() => at('during the request'))]);
    if (asked.code !== 'approval_pending') return asked.code;
    at('before the grant');
    await approver.grant(asked.approval.id, { by: 'dana' });
    at('after the grant');
    return (await call(tool, write)).code;
  }

  const result = { lost: [], ranAfterChange: [], stoppedInVain: [], stops: {} };
  try {
    for (const tool of server.writes) await play(tool, server.trial(folder, `rehearsal-${tool}`, tool, pick));
    interlock(['connector', 'check', name, '--config', config]);
    interlock([
      'connector',
      'enable',
      name,
      '--config',
      config,
      '--tools',
      server.writes.join(),
      '--for',
      '1d',
      '--yes',
    ]);

    for (let index = 0; index < 2 * count; index++) {
      const [tool, moment] = [pick(...server.writes), pick(...MOMENTS)];
      const trial = server.trial(folder, `trial-${index}-of-${name}`, tool, pick);
      const isSame = index % 2 === 0;
      const code = await play(
        tool,
        trial,
        isSame ? trial.changeSame : pick(trial.changeOther, trial.changeOther, () => {}),
        moment,
      );
      const line = `${index}: ${trial.reads.map(([read]) => read)}, ${tool}, a change ${moment}: ${code}`;
      if (isSame) result.stops[code] = (result.stops[code] ?? 0) + 1;
      if (isSame && !trial.kept()) result.lost.push(line);
      if (isSame && code === 'ok') result.ranAfterChange.push(line);
      if (!isSame && code !== 'ok') result.stoppedInVain.push(line);
    }
    interlock(['verify']);
    interlock(['replay', name]);
    return { ...result, settings: JSON.parse(readFileSync(config, 'utf8')).interlock[name] };
  } finally {
    await Promise.all([client.close(), store.close()]);
    rmSync(home, { recursive: true });
  }
}
