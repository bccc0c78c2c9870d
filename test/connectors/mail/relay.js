import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** The steps of a send, by the line with which the client takes each. The first is the connection itself. */
export const SMTP_STEPS = {
  connect: /^$/,
  hello: /^EHLO /,
  'sign-in': /^AUTH /,
  sender: /^MAIL FROM/,
  recipient: /^RCPT TO/,
  data: /^DATA\r/,
  'mid-message': /^Subject: /,
  'end of message': /^\.\r\n/,
};

/**
 * Stands between a client and a server on loopback. `strike(pattern, fault)` waits for the next line of a client that
 * matches, after `fault.skip` others. It then awaits `fault.before`, and with `lose: 'request'` cuts the connection in
 * place of passing the line on. Otherwise it awaits `fault.after` at the server's next words. With `lose: 'reply'` it
 * then cuts the connection, with `lose: 'silently'` it drops all that the server says, and `reply` is said in their place.
 */
export async function startRelay(port) {
  const sockets = new Set();
  const relay = { lines: [], faults: [], rewrite: undefined };

  function faultAt(line) {
    const [fault] = relay.faults;
    return fault?.pattern.test(line) && fault.skip-- <= 0 ? relay.faults.shift() : undefined;
  }

  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    let [awaited, isMute, rest] = [undefined, false, ''];
    let [up, down] = [Promise.resolve(), Promise.resolve()];
    function cut() {
      client.destroy();
      // What was passed on before the cut still reaches the server.
      server.end();
    }
    async function pass(line) {
      const fault = faultAt(line);
      await fault?.before?.();
      if (fault?.lose === 'request') return cut();
      awaited ??= fault;
      if (server.writable) server.write(line, 'latin1');
    }
    async function answer(text) {
      const fault = awaited;
      awaited = undefined;
      await fault?.after?.();
      if (fault?.lose === 'reply') return cut();
      isMute ||= fault?.lose === 'silently';
      if (!isMute) client.write(fault?.reply ?? relay.rewrite?.(text) ?? text, 'latin1');
    }
    up = pass('');
    client.setEncoding('latin1').on('data', (text) => {
      const lines = (rest + text).split(/(?<=\n)/);
      rest = lines.at(-1).endsWith('\n') ? '' : lines.pop();
      relay.lines.push(...lines);
      for (const line of lines) up = up.then(() => pass(line));
    });
    server.setEncoding('latin1').on('data', (text) => {
      down = down.then(() => answer(text));
    });
    client.on('close', () => up.then(() => server.end()));
    server.on('close', () => down.then(() => client.end()));
    for (const socket of [client, server]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket));
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(relay, {
    port: listener.address().port,
    strike: (pattern, fault) => relay.faults.push({ pattern, skip: 0, ...fault }),
    isIdle: () => sockets.size === 0,
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}
