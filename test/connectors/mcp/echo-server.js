// A server whose replies are written by its caller, as raw text, so that no number passes through JSON.parse.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const schema = '{"type":"object","properties":{"result":{"type":"string"},"id":{"maximum":18446744073709551615}}}';
const TOOLS = `{"tools":[{"name":"get","inputSchema":${schema}},{"name":"put","inputSchema":${schema}}]}`;
const HELLO = '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"echo","version":"1"}}';
const SETTINGS = JSON.stringify(`${process.argv.slice(2).join(' ')} ${process.env.BRANCH} ${process.env.TOKEN}`);

/** The reply to a message, if it needs one. `$SETTINGS` in the result stands for the server's own settings. */
export function replyTo({ id, method, params }) {
  if (id === undefined) return undefined;
  const called = () => (params.arguments.result ?? '{"content":[]}').replaceAll('"$SETTINGS"', SETTINGS);
  const result = method === 'tools/call' ? called() : { initialize: HELLO, 'tools/list': TOOLS }[method];
  const body = result ? `"result":${result}` : '"error":{"code":-32601,"message":"Method not found"}';
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${body}}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.error(`started with ${SETTINGS}`);
  createInterface({ input: process.stdin }).on('line', (line) => {
    if (line.includes('tools/call')) appendFileSync('calls', `${line}\n`);
    const reply = replyTo(JSON.parse(line));
    if (reply) console.log(reply);
  });
}
