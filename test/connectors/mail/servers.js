// Debian's Dovecot and Exim, started from a temporary folder on loopback, without privileges.
// Exim has no transport but the one into that folder, so it cannot relay.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { connect } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../free-port.js';

export const PASSWORD = 'app-password-7f3k9q';
export const TOKEN = 'ya29.token-of-dana-4h8s';

const [DOVECOT, EXIM] = ['/usr/sbin/dovecot', '/usr/sbin/exim4'];
export const NEEDED = "Debian's dovecot-imapd and exim4-daemon-light";
export const hasMailServers = [DOVECOT, '/usr/lib/dovecot/imap', EXIM].every(existsSync);

/** Root runs them as nobody. */
function owner() {
  const user = process.getuid() === 0 ? 'nobody' : userInfo().username;
  const id = (option) => execFileSync('id', [option, user], { encoding: 'utf8' }).trim();
  return { user, group: id('-gn'), uid: Number(id('-u')), gid: Number(id('-g')) };
}

const dovecotConfig = (folder, ports, { user, group }) => `
base_dir = ${folder}/run
state_dir = ${folder}/run
log_path = ${folder}/dovecot.log
protocols = imap
listen = 127.0.0.1
default_internal_user = ${user}
default_internal_group = ${group}
default_login_user = ${user}
first_valid_uid = 1
ssl_cert = <${folder}/cert.pem
ssl_key = <${folder}/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:${folder}/home/%d/%n
mail_fsync = never
mail_max_userip_connections = 100
passdb {
  driver = static
  mechanisms = plain
  args = password=${PASSWORD} nodelay=y
}
passdb {
  driver = static
  mechanisms = xoauth2
  args = password=${TOKEN} nodelay=y
}
userdb {
  driver = static
  args = home=${folder}/home/%d/%n
}
namespace inbox {
  inbox = yes
  separator = /
${Object.entries({ 'Sent Items': 'Sent', Drafts: 'Drafts', Archive: 'Archive', 'Deleted Items': 'Trash' })
  .map(([path, use]) => `  mailbox "${path}" {\n    special_use = \\${use}\n    auto = create\n  }`)
  .join('\n')}
  mailbox "All Mail" {
    special_use = \\All
  }
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap {
  process_limit = 100
  service_count = 0
}
service imap-login {
  chroot =
  service_count = 0
  inet_listener imap {
    port = ${ports.imap}
  }
  inet_listener imaps {
    port = ${ports.imaps}
  }
}
`;

const eximConfig = (folder, ports, { uid, gid }) => `
primary_hostname = mail.test
exim_user = ${uid}
exim_group = ${gid}
deliver_drop_privilege = true
keep_environment =
spool_directory = ${folder}/spool
log_file_path = ${folder}/exim-%s.log
local_interfaces = 127.0.0.1
daemon_smtp_ports = ${ports.smtp} : ${ports.smtps} : ${ports.smtpStepwise}
tls_on_connect_ports = ${ports.smtps}
tls_certificate = ${folder}/cert.pem
tls_privatekey = ${folder}/key.pem
pipelining_advertise_hosts = \${if eq{$received_port}{${ports.smtpStepwise}}{}{*}}
acl_smtp_rcpt = recipient
acl_smtp_data = message

begin acl
recipient:
  require authenticated = *
  require verify = recipient
  accept
message:
  deny condition = \${if eq{$h_subject:}{Refuse me}}
  defer condition = \${if eq{$h_subject:}{Defer me}}
  accept

begin routers
local:
  driver = accept
  domains = dsearch;${folder}/home
  local_parts = dsearch;${folder}/home/$domain_data
  transport = maildir

begin transports
maildir:
  driver = appendfile
  directory = ${folder}/home/$domain_data/$local_part_data
  maildir_format
  user = ${uid}
  group = ${gid}

begin authenticators
plain:
  driver = plaintext
  public_name = PLAIN
  server_prompts = :
  server_condition = \${if eq{$auth3}{${PASSWORD}}}
xoauth2:
  driver = plaintext
  public_name = XOAUTH2
  server_condition = \${if match{$auth1}{auth=Bearer ${TOKEN}}}
`;

export async function until(what, holds) {
  for (const end = Date.now() + 30_000; !(await holds()); await sleep(10))
    if (Date.now() > end) throw new Error(`Waited in vain until ${what}.`);
}

function greets(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'data')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

export async function startMailServers() {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  const who = owner();
  const ports = {};
  for (const name of ['imap', 'imaps', 'smtp', 'smtps', 'smtpStepwise']) ports[name] = await freePort();
  const own = (path) => chownSync(path, who.uid, who.gid);
  own(folder);
  const as = { uid: who.uid, gid: who.gid, cwd: folder, stdio: 'ignore' };
  const certificate = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  execFileSync('openssl', `${certificate} -subj /CN=mail.test -addext subjectAltName=IP:127.0.0.1`.split(' '), as);
  writeFileSync(join(folder, 'dovecot.conf'), dovecotConfig(folder, ports, who));
  writeFileSync(join(folder, 'exim.conf'), eximConfig(folder, ports, who));
  const loud = { ...as, stdio: ['ignore', 'ignore', 'inherit'] };
  const children = [
    spawn(DOVECOT, ['-F', '-c', join(folder, 'dovecot.conf')], loud),
    spawn(EXIM, ['-C', join(folder, 'exim.conf'), '-bdf'], as),
  ];
  const exits = children.map((child) => once(child, 'exit'));
  const signal = () => children.map((child) => child.kill());
  process.once('exit', signal);
  async function stop() {
    signal();
    await Promise.all(exits);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  await until('both servers greet', async () => (await greets(ports.imap)) && greets(ports.smtp));

  const homeOf = (address) => join(folder, 'home', ...address.split('@').reverse());
  const filesIn = (path) => (existsSync(path) ? readdirSync(path).map((name) => join(path, name)) : []);
  return {
    ports,
    certificate: join(folder, 'cert.pem'),
    homeOf,
    stop,
    /** Exim takes mail only for an address that has a home. */
    addUser(address) {
      mkdirSync(homeOf(address), { recursive: true });
      for (const path of ['../..', '..', '.']) own(join(homeOf(address), path));
    },
    /** Writes a message straight into an Inbox. Unlike APPEND, this is quick, and takes a date in the future. */
    plant(address, message, date) {
      const inbox = join(homeOf(address), 'cur');
      if (mkdirSync(inbox, { recursive: true })) own(inbox);
      const file = join(inbox, `${Math.floor(date / 1000)}.${randomUUID()}:2,`);
      writeFileSync(file, message);
      utimesSync(file, date, date);
    },
    /** The messages in a folder, straight from the disk, once Exim has delivered all that it holds. */
    async stored(address, name) {
      await until('the queue is empty', () => filesIn(join(folder, 'spool/input')).length === 0);
      const maildir = join(homeOf(address), name ? `.${name}` : '');
      return ['new', 'cur'].flatMap((part) => filesIn(join(maildir, part))).map((file) => readFileSync(file, 'utf8'));
    },
  };
}
