// npm run kills -- N [SEED]
import { randomInt, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { randomKills } from './random-kills.js';

const [count = 1000, seed = randomInt(2 ** 31), ...extra] = process.argv.slice(2).map(Number);
if (!Number.isInteger(count) || count < 1 || !Number.isInteger(seed) || extra.length > 0) {
  console.error('Give a number of kills and, if you like, a whole number as the seed: npm run kills -- 1000 7');
  process.exit(2);
}

const server = process.env.INTERLOCK_TEST_POSTGRES;
const folder = mkdtempSync(join(tmpdir(), 'interlock-kills-'));
const onPostgres = server ? Math.floor(count / 2) : 0;
console.log(`Seed ${seed}.${server ? '' : ' Set INTERLOCK_TEST_POSTGRES to make half of the kills on PostgreSQL.'}`);

async function run(name, location, count) {
  const { landings, writes, events, faults } = await randomKills({ location, folder, count, seed });
  const kills = Object.values(landings).reduce((sum, each) => sum + each);
  console.log(`\n${name}: ${kills} kills, ${writes} writes, ${events} acknowledged events, ${faults.length} faults`);
  for (const [place, times] of Object.entries(landings)) console.log(`${String(times).padStart(6)}  ${place}`);
  for (const fault of faults) console.log(`FAULT ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

await run('SQLite', join(folder, 'store.db'), count - onPostgres);
if (onPostgres > 0) {
  const schema = `kills_${randomUUID().replaceAll('-', '')}`;
  const url = new URL(server);
  url.searchParams.set('options', `-csearch_path=${schema}`);
  const client = new pg.Client(server);
  await client.connect();
  await client.query(`CREATE SCHEMA ${schema}`);
  await run('PostgreSQL', url.href, onPostgres);
  if (process.exitCode) console.log(`\nThe PostgreSQL store is kept in the schema ${schema}.`);
  else await client.query(`DROP SCHEMA ${schema} CASCADE`);
  await client.end();
}
if (process.exitCode) console.log(`\nThe SQLite store and the journals are kept in ${folder}.`);
else rmSync(folder, { recursive: true });
