import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { bundled } from '../../bundled.js';
import { SMTP_STEPS, startRelay } from '../../connectors/mail/relay.js';
import { PASSWORD, startMailServers, until } from '../../connectors/mail/servers.js';

/** Each is a server, the line that is struck, and how many such lines pass first. */
const STEPS = {
  ...Object.fromEntries(Object.entries(SMTP_STEPS).map(([name, line]) => [name, ['smtp', line]])),
  'look in Sent': ['imap', / SEARCH /],
  'copy to Sent': ['imap', / APPEND /],
  'end of copy': ['imap', /^\r\n/, 1],
  'read the copy': ['imap', / FETCH /],
};

const SMTP_PORTS = ['smtp', 'smtpStepwise'];

const plans = fc.record({
  // The end of the message is where a mistake would deliver twice, so it is struck more often.
  step: fc.constantFrom(...Object.keys(STEPS), 'end of message', 'end of message'),
  side: fc.constantFrom('request', 'reply'),
  blow: fc.constantFrom('cut', 'kill'),
  relay: fc.constantFrom(...SMTP_PORTS),
});

/** A worker that starts again after a kill, with a clock by which the write of the one before has timed out. */
function workerOn(file, options) {
  let [child, starts] = [undefined, 0];
  const answer = () =>
    new Promise((resolve) => {
      const died = () => resolve({ code: 'killed' });
      const asked = child.once('exit', died).once('message', (message) => asked.off('exit', died) && resolve(message));
    });
  return {
    async ask(...request) {
      if (!child) {
        const settings = JSON.stringify({ file, options, clockAheadMs: starts++ * 120_000 });
        child = fork(bundled('test/reliability/sends/worker.js'), [settings], { env: { PASSWORD }, execArgv: [] });
        await answer();
      }
      child.send(request);
      return answer();
    },
    async kill() {
      const dying = child;
      child = undefined;
      if (dying?.kill('SIGKILL')) await once(dying, 'exit');
    },
  };
}

/** Makes `count` sends. What has arrived is read from the disks of the recipients, and not from the connector. */
export async function trySends(count, seed) {
  const servers = await startMailServers();
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  const sends = [...fc.sample(fc.noBias(plans), { seed, numRuns: count }).entries()];
  const report = { faults: [], strikes: {}, endings: {} };

  /** Each SMTP port has a sender of its own, and the two work side by side. */
  async function sendThrough(port) {
    const address = `${port.toLowerCase()}@example.test`;
    servers.addUser(address);
    const [imap, smtp] = await Promise.all(['imap', port].map((name) => startRelay(servers.ports[name])));
    const urls = { imap: `imap://127.0.0.1:${imap.port}`, smtp: `smtp://127.0.0.1:${smtp.port}` };
    const options = { address, ...urls, passwordEnv: 'PASSWORD', serverSavesSent: false };
    const worker = workerOn(join(folder, `${port}.db`), options);
    try {
      for (const [number, plan] of sends.filter(([, { relay }]) => relay === port)) {
        const { ending, faults } = await trySend(servers, { address, worker, relays: { imap, smtp } }, number, plan);
        report.faults.push(...faults.map((fault) => `send ${number}, ${JSON.stringify(plan)}: ${fault}`));
        for (const [tally, name] of [
          [report.strikes, `${plan.blow} at ${plan.step}`],
          [report.endings, ending],
        ])
          tally[name] = (tally[name] ?? 0) + 1;
      }
    } finally {
      await Promise.all([worker.kill(), imap.close(), smtp.close()]);
    }
  }

  try {
    await Promise.all(SMTP_PORTS.map(sendThrough));
  } finally {
    await servers.stop();
    rmSync(folder, { recursive: true });
  }
  return report;
}

/** The agent repeats its call whatever it is told. If the outcome stays unknown, a person asks the recipient. */
async function trySend(servers, { address, worker, relays }, number, { step, side, blow }) {
  const args = { to: [`to${number}@example.test`], subject: `Number ${number}.`, body: 'Hello' };
  servers.addUser(args.to[0]);
  const faults = [];
  async function arrived() {
    await until('the SMTP server has hung up', relays.smtp.isIdle);
    return (await servers.stored(args.to[0])).length;
  }
  const inSent = async () =>
    (await servers.stored(address, 'Sent Items')).filter((text) => text.includes(args.subject)).length;
  async function call() {
    const { ok, code } = await worker.ask('call', args);
    const copies = await arrived();
    const answer = ok || code === 'already_done' ? 'sent' : code;
    const possible = { sent: [1], tool_failed: [0], outcome_unknown: [0, 1], killed: [0, 1] }[answer];
    if (!possible?.includes(copies)) faults.push(`the answer was ${answer}, and ${copies} arrived`);
    if ((await inSent()) > copies) faults.push(`Sent holds ${await inSent()} copies, and ${copies} arrived`);
    return answer;
  }

  await worker.ask('approve', args);
  const [server, line, skip = 0] = STEPS[step];
  const kill = { [side === 'request' ? 'before' : 'after']: worker.kill };
  relays[server].strike(line, { skip, ...(blow === 'kill' ? kill : { lose: side }) });
  const answers = [await call(), await call(), await call()];
  if (relays[server].faults.splice(0).length > 0) faults.push('the blow never fell');

  const last = answers.at(-1);
  const hadArrived = (await arrived()) > 0;
  if (last === 'outcome_unknown') {
    await worker.ask('resolve', hadArrived);
    if (!hadArrived) await worker.ask('approve', args);
    await call();
  }
  if ((await inSent()) !== 1) faults.push(`Sent holds ${await inSent()} copies`);
  if ((await arrived()) !== 1) faults.push(`${await arrived()} arrived in the end`);
  const settled =
    last === 'outcome_unknown' ? [`a person finds that it ${hadArrived ? 'arrived' : 'did not arrive'}`] : [];
  return { ending: [...new Set(answers), ...settled].join(', then '), faults };
}
