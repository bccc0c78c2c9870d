import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A loopback relay in front of a PostgreSQL server, which can lose a request or its reply. */
export async function startRelay(location) {
  const target = new URL(location);
  const sockets = new Set();
  let fault;
  let faults = 0;

  const server = createServer((client) => {
    const upstream = connect(Number(target.port || 5432), target.hostname);
    let struck;
    const drop = async () => {
      await struck.meanwhile?.();
      if (!struck.silently) client.destroy();
    };
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      socket.setNoDelay().on('error', () => {});
      socket.on('close', () => [client, upstream].map((end) => end.destroy()));
    }
    client.on('data', (data) => {
      if (!struck && fault && data.includes(fault.containing)) {
        [struck, fault] = [fault, undefined];
        faults++;
        if (struck.lose === 'request') return drop();
      }
      upstream.write(data);
    });
    // A reply ends with ReadyForQuery, which comes after the commit.
    upstream.on('data', (data) => (struck ? data.includes('Z\0\0\0\x05') && drop() : client.write(data)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  const stop = () => {
    server.close();
    cut();
  };
  onTestFinished(stop);
  const url = new URL(location);
  url.host = `127.0.0.1:${server.address().port}`;
  return {
    url: url.href,
    cut,
    stop,
    faults: () => faults,
    /** Strikes the next request `containing` a text: `lose` is 'request' or 'reply'. */
    next(planned) {
      fault = planned;
    },
  };
}
