// Measures the processor time of `calendar_list` for one week, on a small and a large calendar in Radicale, on Linux. One
// event in 20 is a series that began years ago, with exceptions. Usage: node test/bench/calendar.js [EVENTS...]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { caldav } from '../../dist/src/index.js';

const WEEK = { start: '2027-03-08T00:00:00Z', end: '2027-03-15T00:00:00Z' };
const RULES = ['WEEKLY', 'DAILY', 'MONTHLY;BYDAY=-1FR', 'YEARLY', 'WEEKLY;INTERVAL=2;BYDAY=MO,TH;COUNT=900'];
const dayStamp = (day) => new Date(Date.UTC(2017, 3, day)).toISOString().slice(0, 10).replaceAll('-', '');

function eventFile(index, title = `Event ${index}`) {
  const day = (index * 37) % 3700;
  const time = (name, days = 0) => `${name};TZID=Europe/Berlin:${dayStamp(day + days)}T${10 + (index % 8)}0000`;
  const event = (...lines) => [
    ...['BEGIN:VEVENT', `UID:e${index}`, 'DTSTAMP:20170101T000000Z', `SUMMARY:${title}`, 'DURATION:PT30M'],
    ...[`DESCRIPTION:${'Agenda. '.repeat(40)}`, 'ATTENDEE:mailto:bo@example.test', ...lines, 'END:VEVENT'],
  ];
  const rule = index % 20 === 0 && RULES[(index / 20) % RULES.length];
  const moved = rule === 'WEEKLY' ? Array.from({ length: 20 }, (_, week) => 14 + week * 7) : [];
  const events = [
    event(time('DTSTART'), ...(rule ? [`RRULE:FREQ=${rule}`, time('EXDATE', 7)] : [])),
    ...moved.map((days) => event(time('RECURRENCE-ID', days), time('DTSTART', days + 1))),
  ];
  return ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Bench//EN', ...events.flat(), 'END:VCALENDAR', ''].join('\r\n');
}

const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
const placeholder = createServer();
await once(placeholder.listen(0, '127.0.0.1'), 'listening');
const host = `127.0.0.1:${placeholder.address().port}`;
placeholder.close();
writeFileSync(
  join(folder, 'config'),
  `[server]\nhosts = ${host}\ntimeout = 600\n[storage]\nfilesystem_folder = ${folder}`,
);
const server = spawn('radicale', ['--config', join(folder, 'config')], { stdio: 'ignore' });
process.env.BENCH_PASSWORD = 'bench';
const send = (url, method, body, headers) =>
  fetch(url, { method, body, headers: { authorization: `Basic ${btoa('dana:bench')}`, ...headers } }).then((reply) =>
    reply.text(),
  );

function processorMs() {
  const { user, system } = process.cpuUsage();
  const ticks = readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(' ').slice(13, 15);
  return { connector: (user + system) / 1000, server: (Number(ticks[0]) + Number(ticks[1])) * 10 };
}

/** The median cost of `work` on each side, in milliseconds. */
async function costOf(work, rounds, prepare) {
  const costs = [];
  for (let round = 0; round < rounds; round++) {
    await prepare?.(round);
    const before = processorMs();
    await work();
    const after = processorMs();
    costs.push({ connector: after.connector - before.connector, server: after.server - before.server });
  }
  const median = (side) => Math.round(costs.map((cost) => cost[side]).sort((a, b) => a - b)[Math.floor(rounds / 2)]);
  return { connectorMs: median('connector'), serverMs: median('server') };
}

try {
  await sleep(3000);
  for (const events of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50, 2000]) {
    const [url, files] = [`http://${host}/dana/c${events}/`, join(folder, 'collection-root', 'dana', `c${events}`)];
    mkdirSync(files, { recursive: true });
    writeFileSync(join(files, '.Radicale.props'), '{"tag":"VCALENDAR"}');
    for (let index = 0; index < events; index++) writeFileSync(join(files, `e${index}.ics`), eventFile(index));
    // Radicale builds its own cache on the first request.
    await send(url, 'PROPFIND', undefined, { depth: '1' });

    const { tools } = await caldav({
      url,
      username: 'dana',
      passwordEnv: 'BENCH_PASSWORD',
      timezone: 'Europe/Berlin',
      timeoutMs: 300_000,
    });
    const list = () => tools.find(({ name }) => name === 'calendar_list').run(WEEK, {});
    const change = (round) => send(`${url}e1.ics`, 'PUT', eventFile(1, `Change ${round}`));
    console.log({
      events,
      first: await costOf(list, 1),
      again: await costOf(list, 5),
      afterChange: await costOf(list, 5, change),
    });
  }
} finally {
  server.kill();
  await once(server, 'exit');
  rmSync(folder, { recursive: true, force: true });
}
