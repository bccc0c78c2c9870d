import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { lacking } from '../../events/locations.ts';
import { oncePerFile } from '../../once-per-file.ts';
import { clientOf, PASSWORD } from './client.ts';
import { newUsername, startServer } from './process.ts';

// Debian's sabre/dav is 1.8. It knows its users' addresses and shares their busy times. It mails an invitation only
// if a client posts it to the outbox, and never because of a write.

const TABLES = {
  principals: 'uri, email, displayname, vcardurl',
  groupmembers: 'principal_id integer, member_id integer',
  calendars:
    'principaluri, displayname, uri, ctag, description, calendarorder, calendarcolor, timezone, components, transparent',
  calendarobjects:
    'calendardata, uri, calendarid integer, lastmodified, etag, size, componenttype, firstoccurence integer, lastoccurence integer',
};

const started = oncePerFile(start);

function inDatabase(folder, work) {
  const database = new Database(join(folder, 'sabre.db'));
  database.pragma('synchronous = OFF');
  database.transaction(work)(database);
  database.close();
}

function start() {
  if (spawnSync('php', ['-r', 'require "Sabre/autoload.php"; new PDO("sqlite::memory:");']).status !== 0) return null;
  return startServer((folder, host) => {
    writeFileSync(join(folder, 'password'), PASSWORD);
    writeFileSync(join(folder, 'mailed'), '');
    inDatabase(folder, (database) => {
      for (const [table, columns] of Object.entries(TABLES))
        database.exec(`CREATE TABLE ${table} (id integer primary key, ${columns})`);
      database.exec('CREATE INDEX by_name ON calendarobjects (calendarid, uri)');
    });
    return ['php', '-S', host, fileURLToPath(new URL('sabre.php', import.meta.url))];
  });
}

/** A new account with one calendar, and a second client of it. */
export async function sabreAccount(context, name = 'dana') {
  const server = await started();
  if (!server) return lacking(context, 'php-cli, php-sabre-dav and php-sqlite3');
  const username = newUsername(name);
  const address = `${username}@example.test`;
  inDatabase(server.folder, (database) =>
    database.prepare('INSERT INTO principals (uri, email) VALUES (?, ?)').run(`principals/${username}`, address),
  );
  const client = clientOf(server.origin, `/calendars/${username}/work/`, username);
  await client.make('Work');
  const mailed = () => readFileSync(join(server.folder, 'mailed'), 'utf8').split('\n').slice(0, -1);
  return { ...client, address, mailed };
}
