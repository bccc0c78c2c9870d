import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { startWarm } from './warm-command.ts';

/** An MCP client's transport to `interlock mcp` in a process that is reused. */
export function warmTransport(args, env) {
  const { child, ended, write } = startWarm(args, { cwd: process.cwd(), env: { ...getDefaultEnvironment(), ...env } });
  const transport = {
    pid: child.pid,
    start: async () => {},
    send: async (message) => write(`${JSON.stringify(message)}\n`),
    async close() {
      write(false);
      await ended;
    },
  };

  let unfinishedLine = '';
  function read(chunk) {
    const lines = chunk.split('\n');
    lines[0] = unfinishedLine + lines[0];
    unfinishedLine = lines.pop();
    for (const line of lines) if (line.startsWith('{')) transport.onmessage?.(JSON.parse(line));
  }
  child.stdout.on('data', read);
  ended.then(() => {
    child.stdout.off('data', read);
    transport.onclose?.();
  });
  return transport;
}
