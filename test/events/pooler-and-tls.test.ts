import { execFile, spawn } from 'node:child_process';
import { chownSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { contentsOf, mailer, mailTo } from '../upkeep/fixture.ts';
import { freePort, serverUser, startCluster } from './cluster.ts';
import { lacking, openForTest, query, scratchFolder } from './locations.ts';

const PGBOUNCER = '/usr/sbin/pgbouncer';

function serverFolder() {
  const [folder, user] = [scratchFolder(), serverUser()];
  if (user) chownSync(folder, user.uid, user.gid);
  return { folder, options: { ...user, cwd: folder } };
}

/** PgBouncer in transaction mode. With one session, every client gets the one that the client before it had. */
async function startPooler(cluster) {
  const { folder, options } = serverFolder();
  const port = await freePort();
  const settings = `
[databases]
postgres = host=127.0.0.1 port=${new URL(cluster.url).port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 1`;
  writeFileSync(join(folder, 'pgbouncer.ini'), settings);
  const child = spawn(PGBOUNCER, ['pgbouncer.ini'], { ...options, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  await vi.waitFor(() => query(url, 'SELECT'), { timeout: 20_000 });
  return url;
}

test('behind PgBouncer in transaction mode everything works, and no setting or statement is left', async (context) => {
  if (!existsSync(PGBOUNCER)) lacking(context, "Debian's pgbouncer package");
  const url = await startPooler(await startCluster(context, '-c synchronous_commit=off'));
  const session = () =>
    query(
      url,
      `SELECT name, setting FROM pg_settings WHERE source = 'session'
      UNION ALL SELECT name, statement FROM pg_prepared_statements`,
    );
  const before = await session();
  const { interlock } = workspace();
  const run = async (...args) =>
    expect(await interlock(...args, '--store', url)).toMatchObject({ code: 0, stderr: '' });

  await Promise.all([run('run', '--agent', 'reference'), run('run', '--agent', 'reference')]);
  const [one, other] = [await mailer(url), await mailer(url)];
  for (let n = 0; n < 20; n++) {
    const mail = mailTo('quill@example.test', `${n}`);
    await one.approver.grant(await one.ask(mail), { by: 'dana' });
    await Promise.all([one.call(mail), other.call(mail)]);
  }
  expect(one.sent.length + other.sent.length).toBe(20);
  expect(await query(url, 'SELECT stream FROM interlock_checkpoints')).toEqual([{ stream: 'conversation/c' }]);
  await run('backup', 'copy.db');
  await run('erase', '--matching', 'quill', '--yes');
  await run('verify');
  expect(await contentsOf(url)).not.toContain('quill');
  expect(await session()).toEqual(before);
  await expect(openForTest(`${url}?options=-csearch_path%3Dother`)).rejects.toThrow('The pooler takes no options');
});

test('a certificate of a private authority is named as the cause, and works once the authority is given', async (context) => {
  if (!existsSync('/usr/lib/postgresql')) lacking(context, "Debian's postgresql package");
  const { folder, options } = serverFolder();
  const certify = (name, ...more) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    return promisify(execFile)(
      'openssl',
      ['req', '-x509', ...key, '-subj', `/CN=${name}`, '-out', `${name}.crt`, ...more],
      options,
    );
  };
  await Promise.all([certify('authority'), certify('stranger')]);
  await certify('server', '-CA', 'authority.crt', '-CAkey', 'authority.key', '-addext', 'subjectAltName=DNS:localhost');
  const files = `-c ssl_cert_file=${folder}/server.crt -c ssl_key_file=${folder}/server.key`;
  const { url: byAddress } = await startCluster(context, `-c ssl=on ${files}`);
  const url = byAddress.replace('127.0.0.1', 'localhost');
  const trusting = (name) => `sslrootcert=${join(folder, name)}`;
  const { interlock } = workspace();

  const cases = [
    [`${url}?sslmode=require`, /certificate is not signed by an authority .* Add sslrootcert=FILE/],
    [`${url}?sslmode=verify-full&${trusting('stranger.crt')}`, /certificate is not signed by an authority/],
    [`${url}?sslmode=verify-full&${trusting('missing.crt')}`, /Check the files that sslrootcert/],
    [`${url}?sslmode=require&${trusting('authority.crt')}`, /^$/],
    [`${url}?sslmode=verify-full&${trusting('authority.crt')}`, /^$/],
  ];
  const ends = await Promise.all(cases.map(([store]) => interlock('run', '--agent', 'reference', '--store', store)));
  expect(ends.map(({ stderr }) => stderr)).toEqual(cases.map(([, pattern]) => expect.stringMatching(pattern)));
  expect(ends.map(({ code }) => code)).toEqual([2, 2, 2, 0, 0]);

  await certify(
    'server',
    '-CA',
    'authority.crt',
    '-CAkey',
    'authority.key',
    '-addext',
    'subjectAltName=DNS:other.test',
  );
  await query(byAddress, 'SELECT pg_reload_conf()');
  const open = () => openForTest(`${url}?sslmode=verify-full&${trusting('authority.crt')}`);
  await vi.waitFor(() => expect(open()).rejects.toThrow('certificate is for another host'), { timeout: 20_000 });
});
