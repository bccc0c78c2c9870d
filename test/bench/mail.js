// A search and a read in a large mailbox on Dovecot, beside the server's own time: node test/bench/mail.js [messages]
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { fileURLToPath } from 'node:url';
import { mail, memoryStore, openGuard } from '../../dist/src/index.js';
import { PASSWORD, startMailServers } from '../connectors/mail/servers.js';

process.env.BENCH_PASSWORD = PASSWORD;
const REPEATS = 5;
const QUERIES = {
  'no words': '',
  'a common word': 'budget',
  'a rare name and a word': "Zelda's budget",
  'a word that nobody wrote': 'zebra',
  'two words that nobody wrote': 'zebra quartz',
};
const WORDS = 'budget venue invoice launch review travel contract hiring roadmap lunch report order'.split(' ');

/** A message every half hour, in threads of four. Every third is HTML, and one in 5,000 is from Zelda. */
function fill(servers, address, count) {
  servers.addUser(address);
  for (let number = 0; number < count; number++) {
    const date = new Date(Date.now() - (count - number) * 1_800_000);
    const root = number - (number % 4);
    const earlier = Array.from({ length: number - root }, (_, at) => `<${root + at}@bench.test>`);
    const text = `About the ${WORDS[number % 11]}, number ${number}. ${'Thanks for your note of last week.\n'.repeat(50)}`;
    const lines = [
      `From: ${number % 5000 === 0 ? 'Zelda Fitz' : `Person ${number % 300}`} <p${number % 300}@bench.test>`,
      `To: ${address}\nSubject: The ${WORDS[(root / 4) % 12]}\nDate: ${date.toUTCString()}\nMessage-ID: <${number}@bench.test>`,
      ...(earlier.length > 0 ? [`References: ${earlier.join(' ')}\nIn-Reply-To: ${earlier.at(-1)}`] : []),
      number % 3 ? `\n${text}` : `Content-Type: text/html\n\n<div>${text.replaceAll('\n', '<br>\n')}</div>`,
    ];
    servers.plant(address, lines.join('\n'), date);
  }
}

async function toolsOn(address, port) {
  const servers = { imap: `imap://127.0.0.1:${port}`, smtp: 'smtp://127.0.0.1' };
  const { tools } = await mail({ address, ...servers, passwordEnv: 'BENCH_PASSWORD', timeoutMs: 300_000 });
  const { agent } = await openGuard({ store: memoryStore(), conversation: 'mail', tools, readTimeoutMs: 300_000 });
  return async (...call) => {
    const { ok, value, message } = await agent.call(...call);
    if (!ok || value.couldNotSearch) throw new Error(message);
    return value;
  };
}

/**
 * Each case is a call, and the one command that asks this server for a like answer in the Inbox alone. Where no message
 * has all of several words, the tool also looks for those that have some, and that is a second command.
 */
async function casesFor(call) {
  const read = async (query) => {
    const { id } = (await call('mail_search', { query })).messages[0];
    return [['mail_read', { id }], [`UID FETCH ${Number.parseInt(id, 10)} BODY.PEEK[]`]];
  };
  const search = (query) => {
    const words = query.match(/\w{3,}/g)?.map((word) => `TEXT ${word}`) ?? ['ALL'];
    const keys = [
      words.join(' '),
      ...(query === QUERIES['two words that nobody wrote'] ? [`OR ${words.join(' ')}`] : []),
    ];
    return [['mail_search', { query }], keys.map((each) => `UID SORT (REVERSE ARRIVAL) UTF-8 ${each}`)];
  };
  return [
    ...Object.entries(QUERIES).map(([name, query]) => [`search, ${name}`, ...search(query)]),
    ['read, the newest', ...(await read(''))],
    ['read, an older one', ...(await read('zelda'))],
  ];
}

/** A client that only waits for the end of each reply. */
async function bareClient(address, port) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  await once(socket, 'data');
  async function run(commands) {
    for (const command of commands) {
      socket.write(`tag ${command}\r\n`);
      let tail = '\n';
      while (!/\ntag .*\r\n$/.test(tail)) tail = (tail + (await once(socket, 'data'))).slice(-1000);
      if (!tail.includes('\ntag OK')) throw new Error(`${command}: ${tail}`);
    }
  }
  await run([`LOGIN ${address} ${PASSWORD}`]);
  return { run, close: () => socket.destroy() };
}

/** The median time of each piece of work. They take turns, so that a busy machine slows them alike. */
async function medians(...works) {
  const times = works.map(() => []);
  for (let round = 0; round <= REPEATS; round++) {
    for (const [at, work] of works.entries()) {
      const began = performance.now();
      await work();
      if (round > 0) times[at].push(performance.now() - began);
    }
  }
  return times.map((each) => Math.round(each.sort((a, b) => a - b)[REPEATS >> 1]));
}

async function timesOf(address, port) {
  const [call, bare] = [await toolsOn(address, port), await bareClient(address, port)];
  const rows = {};
  for (const [name, request, commands] of await casesFor(call)) {
    const [ours, server] = await medians(
      () => call(...request),
      () => bare.run(['EXAMINE INBOX', ...commands]),
    );
    const limit = Math.round(1.5 * server + 50);
    rows[name] = { 'call, ms': ours, 'server, ms': server, limit, within: ours <= limit };
    if (ours > limit) process.exitCode = 1;
  }
  bare.close();
  return rows;
}

/** In a process of its own: the heap that is kept after every case has run twice, and the most memory at any time. */
async function memoryOf(address, port) {
  const call = await toolsOn(address, port);
  const cases = await casesFor(call);
  for (const [, request] of [...cases, ...cases]) await call(...request);
  globalThis.gc();
  const megabytes = (bytes) => Number((bytes / 2 ** 20).toFixed(1));
  return {
    'kept heap, MB': megabytes(process.memoryUsage().heapUsed),
    'peak RSS, MB': megabytes(process.resourceUsage().maxRSS * 1024),
  };
}

const [first = 50_000, ...rest] = process.argv.slice(2);
if (first === 'memory') console.log(JSON.stringify(await memoryOf(...rest)));
else {
  const servers = await startMailServers();
  const memory = {};
  try {
    for (const count of [Math.ceil(first / 100), Math.ceil(first / 10), Number(first)]) {
      const address = `of${count}@bench.test`;
      fill(servers, address, count);
      const args = ['--expose-gc', fileURLToPath(import.meta.url), 'memory', address, servers.ports.imap];
      memory[`${count} messages`] = JSON.parse(execFileSync(process.execPath, args));
    }
    console.table(await timesOf(`of${first}@bench.test`, servers.ports.imap));
    console.table(memory);
  } finally {
    await servers.stop();
  }
}
