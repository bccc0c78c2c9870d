// Times the viewer on large runs, a long episode and long conversations: node test/viewer/speed.js FOLDER [CHROMIUM]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { z } from 'zod';
import { defineTool, evaluate, openGuard, sqliteStore } from '../../dist/src/index.js';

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

/** Each write is asked for, granted and made, in four events. */
const conversationOf = (writes) => async (path) => {
  const store = await sqliteStore(path);
  const input = z.object({ to: z.string(), body: z.string() });
  const send = defineTool({ name: 'send', input, writes: () => ({ resource: 'mail' }), run: () => 'sent' });
  const { agent, approver } = await openGuard({ store, conversation: 'work', tools: [send] });
  for (let nth = 0; nth < writes; nth++) {
    const mail = { to: `person${nth}@example.test`, body: `Note ${nth}` };
    await approver.grant((await agent.requestApproval('send', mail)).approval.id, { by: 'me' });
    await agent.call('send', mail);
  }
  await store.close();
};

/** Linux only. */
const peakMegabytes = ({ pid }) =>
  Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

/** Goes to the middle of a conversation, and meanwhile times how long the server takes to answer others. */
async function goingBack(page, url) {
  const began = performance.now();
  const slider = page.getByRole('slider');
  const middle = Math.round(Number(await slider.getAttribute('max')) / 2);
  await slider.fill(String(middle));
  let longestAnswerMs = 0;
  while (!(await page.getByText(`States after event ${middle.toLocaleString('en')}`).isVisible())) {
    const asked = performance.now();
    await (await fetch(url.replace('/?', '/api/index?'))).text();
    longestAnswerMs = Math.max(longestAnswerMs, Math.round(performance.now() - asked));
    await sleep(100);
  }
  return { middleMs: Math.round(performance.now() - began), longestAnswerMs };
}

async function stepping() {
  const began = performance.now();
  for (let step = 0; step < 200; step++) {
    dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft' }));
    await new Promise(requestAnimationFrame);
  }
  return Math.round((performance.now() - began) / 200);
}

const CASES = [
  ['repeated', recorded('--repeat 1667'), 'latest', '', '.episodes a'],
  ['generated', recorded('adversarial --count 10000 --seed 1'), 'latest', '', '.episodes a'],
  ['long', longEpisode, 'latest', '#episode=long', '.drawing svg'],
  ['writes-100', conversationOf(100), 'work', '', '.drawing svg'],
  ['writes-100000', conversationOf(100_000), 'work', '', '.drawing svg'],
];

const browser = await chromium.launch({ executablePath });
for (const [name, make, target, fragment, ready] of CASES) {
  const path = join(folder, `${name}.db`);
  if (!existsSync(path)) await make(path);
  for (const pauseMs of [0, 5000]) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    const server = spawn(process.execPath, [main, 'view', target, '--store', path, '--json']);
    const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
    await sleep(pauseMs);
    const began = performance.now();
    await page.goto(url + fragment);
    await page.waitForFunction((selector) => document.querySelector(selector), ready);
    const figures = { pauseMs, openMs: Math.round(performance.now() - began), megabytes: peakMegabytes(server) };
    if (fragment) figures.stepMs = await page.evaluate(stepping);
    if (target === 'work' && pauseMs > 0)
      Object.assign(figures, await goingBack(page, url), { megabytesThen: peakMegabytes(server) });
    console.log(name, JSON.stringify(figures));
    server.kill();
    await page.close();
  }
}
await browser.close();
