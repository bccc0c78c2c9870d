import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { lacking } from '../../events/locations.ts';
import { oncePerFile } from '../../once-per-file.ts';
import { clientOf } from './client.ts';
import { newUsername, startServer } from './process.ts';

// Cyrus does scheduling (RFC 6638). It tells its own users through their inboxes, and everyone else by mail.

const BIN = '/usr/lib/cyrus/bin';

const started = oncePerFile(start);

/** Takes all of the server's mail, on loopback, and passes none on. It refuses any address that begins with "refused". */
async function startMailSink() {
  const recipients = [];
  const server = createServer((socket) => {
    let isInMessage = false;
    socket.on('error', () => {}).write('220 sink\r\n');
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        if (isInMessage && line !== '.') return;
        isInMessage = line === 'DATA';
        const to = /^RCPT TO:<(.*?)>/.exec(line)?.[1];
        if (to?.startsWith('refused')) return socket.write('550 5.1.1 no such user\r\n');
        if (to) recipients.push(to);
        socket.write(isInMessage ? '354 go on\r\n' : line === 'QUIT' ? '221 bye\r\n' : '250 ok\r\n');
      });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { port: server.address().port, recipients };
}

async function start() {
  if (!existsSync(`${BIN}/httpd`)) return null;
  const sink = await startMailSink();
  const server = await startServer((folder, host) => {
    const [settings, services, lmtp] = ['imapd.conf', 'cyrus.conf', 'lmtp'].map((name) => join(folder, name));
    // Cyrus will not run as root.
    const user = userInfo().uid === 0 ? 'cyrus' : userInfo().username;
    for (const name of ['db', 'socket', 'proc', 'lock', 'mail']) mkdirSync(join(folder, name));
    const lines = Object.entries({
      configdirectory: folder,
      'partition-default': join(folder, 'mail'),
      sievedir: join(folder, 'sieve'),
      cyrus_user: user,
      servername: 'example.test',
      defaultdomain: 'example.test',
      httpmodules: 'caldav',
      allowplaintext: 'yes',
      sasl_pwcheck_method: 'alwaystrue',
      sasl_mech_list: 'PLAIN',
      autocreate_quota: 0,
      autocreate_post: 'yes',
      lmtpsocket: lmtp,
      smtp_backend: 'host',
      smtp_host: `127.0.0.1:${sink.port}`,
      skiplist_unsafe: 'yes',
    });
    writeFileSync(settings, lines.map(([name, value]) => `${name}: ${value}\n`).join(''));
    const http = `httpd cmd="${BIN}/httpd -C ${settings}" listen="${host}" prefork=1`;
    // Each lmtpd process of Cyrus 3.6.1 gives out the same mailbox ids, and two accounts with one id get each other's
    // events mixed up. So a single process makes every account, and is retired neither for its uses nor for being idle.
    const delivery = `lmtpd cmd="${BIN}/lmtpd -C ${settings} -U 100000 -T 86400" listen="${lmtp}" prefork=1 maxchild=1`;
    // This makes the databases before the services start, which would otherwise race to make them.
    const recover = `recover cmd="${BIN}/ctl_cyrusdb -C ${settings} -r"`;
    writeFileSync(services, `START {\n${recover}\n}\nSERVICES {\n${http}\n${delivery}\n}\n`);
    execFileSync('chown', ['-R', user, folder]);
    return [`${BIN}/master`, '-C', settings, '-M', services, '-p', join(folder, 'pid')];
  });
  return { ...server, sink };
}

/** A new account with one calendar, and a second client of it. */
export async function cyrusAccount(context, name = 'dana') {
  const server = await started();
  if (!server) return lacking(context, 'cyrus-caldav');
  const username = newUsername(name);
  // The first message to a name makes its account.
  execFileSync(`${BIN}/deliver`, ['-C', join(server.folder, 'imapd.conf'), username], {
    input: 'Subject: Welcome\n\n',
  });
  const [client, inbox] = ['Default', 'Inbox'].map((each) =>
    clientOf(server.origin, `/dav/calendars/user/${username}/${each}/`, username),
  );
  /** Empties the inbox, as calendar apps do, and gives what it held. */
  async function takeMessages() {
    const files = await inbox.files();
    const messages = await Promise.all(files.map(inbox.get));
    for (const file of files) await inbox.remove(file);
    return messages;
  }
  return { ...client, address: `${username}@example.test`, takeMessages, mailedTo: server.sink.recipients };
}
