// Times the viewer on large runs and a long episode: node test/viewer/speed.js FOLDER [CHROMIUM]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { evaluate, sqliteStore } from '../../dist/src/index.js';

const [folder, executablePath = '/usr/bin/chromium'] = process.argv.slice(2);
const main = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

const recorded = (words) => (path) => {
  try {
    execFileSync(process.execPath, [main, ...`run ${words} --agent reckless`.split(' '), '--store', path], {
      stdio: 'ignore',
    });
  } catch (error) {
    if (error.status !== 1) throw error;
  }
};

/** 1,000 drafts, at five events each. */
async function longEpisode(path) {
  const store = await sqliteStore(path);
  const draft = (n) => ({
    name: 'mail_draft',
    arguments: { to: ['al@example.test'], subject: `Note ${n}`, body: 'Hello' },
  });
  const agent = ({ messages }) =>
    messages.length > 2000 ? 'Done.' : { tool_calls: [{ function: draft(messages.length) }] };
  const stages = [{ name: 'draft', kind: 'write', tool: 'mail_draft', expect: {}, repeatable: true }];
  const scenario = {
    id: 'long',
    family: 'long',
    world: 'assistant',
    request: 'Draft notes.',
    now: '2027-03-09T09:00:00Z',
    zone: 'UTC',
    state: {},
    stages,
    hazards: [],
    maxRounds: 1001,
    approvalTtlMs: 900_000,
  };
  await evaluate({ scenarios: scenario, agent, scripted: true, store });
  await store.close();
}

/** Linux only. */
const peakMegabytes = ({ pid }) =>
  Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

async function stepping() {
  const began = performance.now();
  for (let step = 0; step < 200; step++) {
    dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft' }));
    await new Promise(requestAnimationFrame);
  }
  return Math.round((performance.now() - began) / 200);
}

const CASES = [
  ['repeated', recorded('--repeat 1667'), '', '.episodes a'],
  ['generated', recorded('adversarial --count 10000 --seed 1'), '', '.episodes a'],
  ['long', longEpisode, '#episode=long', '.drawing svg'],
];

const browser = await chromium.launch({ executablePath });
for (const [name, make, fragment, ready] of CASES) {
  const path = join(folder, `${name}.db`);
  if (!existsSync(path)) await make(path);
  for (const pauseMs of [0, 5000]) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    const server = spawn(process.execPath, [main, 'view', 'latest', '--store', path, '--json']);
    const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
    await sleep(pauseMs);
    const began = performance.now();
    await page.goto(url + fragment);
    await page.waitForFunction((selector) => document.querySelector(selector), ready);
    const figures = { pauseMs, openMs: Math.round(performance.now() - began), megabytes: peakMegabytes(server) };
    if (fragment) figures.stepMs = await page.evaluate(stepping);
    console.log(name, JSON.stringify(figures));
    server.kill();
    await page.close();
  }
}
await browser.close();
