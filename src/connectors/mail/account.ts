import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SystemZone } from 'luxon';
import { InputError } from '../../../events/errors.ts';
import type { MailOptions } from './options.ts';
import { MailServerError } from './problems.ts';

/** With `starttls`, a server that cannot upgrade the connection is never told the secret. */
export type Endpoint = { protocol: string; host: string; port: number; tls: 'at once' | 'starttls' | 'none' };

export type Account = Pick<MailOptions, 'address' | 'name' | 'serverSavesSent' | 'timeoutMs'> & {
  imap: Endpoint;
  smtp: Endpoint;
  username: string;
  zone: string;
  usesToken: boolean;
  /** The password, or a fresh access token. */
  secret(): Promise<string>;
  /** Where the secret comes from, in words. */
  secretSource: string;
};

const PORTS: Record<string, number> = { 'imap:': 143, 'imaps:': 993, 'smtp:': 587, 'smtps:': 465 };
const LOOPBACK = /^(localhost|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|::1)$/;

export function accountOf(options: MailOptions): Account {
  const { address, name, serverSavesSent, timeoutMs, username = address, passwordEnv = '', tokenCommand } = options;
  const password = process.env[passwordEnv] ?? '';
  if (!tokenCommand && !password)
    throw new InputError(`${passwordEnv} is not set. Put the mailbox's app password in that variable.`);
  return {
    address,
    name,
    serverSavesSent,
    timeoutMs,
    username,
    imap: endpointOf(options.imap),
    smtp: endpointOf(options.smtp),
    zone: options.timezone ?? SystemZone.instance.name,
    usesToken: tokenCommand !== undefined,
    secret: async () => (tokenCommand ? tokenFrom(tokenCommand, timeoutMs) : password),
    secretSource: tokenCommand ? 'the token that tokenCommand prints' : `the password in ${passwordEnv}`,
  };
}

function endpointOf(url: string): Endpoint {
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.toLowerCase().replace(/^\[|\]$/g, '');
  return {
    protocol: protocol.slice(0, 4).toUpperCase(),
    host,
    port: Number(port || PORTS[protocol]),
    tls: protocol.endsWith('s:') ? 'at once' : LOOPBACK.test(host) ? 'none' : 'starttls',
  };
}

/** No message quotes the command's arguments or its output, since either may hold a secret. */
async function tokenFrom([program, ...args]: [string, ...string[]], timeout: number): Promise<string> {
  const failure = (what: string) => new MailServerError(`tokenCommand ${what}. Run it in a terminal to see why.`);
  const running = promisify(execFile)(program, args, { timeout, killSignal: 'SIGKILL', windowsHide: true });
  running.child.stdin?.end();
  const { stdout } = await running.catch(({ killed, code }) => {
    throw failure(killed ? `did not end within ${timeout} ms` : `failed with ${code}`);
  });
  const token = stdout.trim();
  if (!/^[!-~]+$/.test(token)) throw failure('must print the access token and nothing else');
  return token;
}
