// A server with every feature that the proxy passes on. `library-server.js NAME v1` runs on the older SDK, and
// `library-server.js NAME v2` on the newer one, where it speaks only the 2026 revision.
import { appendFileSync } from 'node:fs';
import { z } from 'zod';

const [name, sdk] = process.argv.slice(2);
const v1 = sdk === 'v1';
const { McpServer, ResourceTemplate, inputRequired, inputResponse, ...rest } = await import(
  v1 ? '@modelcontextprotocol/sdk/server/mcp.js' : '@modelcontextprotocol/server'
);
const { completable } = v1 ? await import('@modelcontextprotocol/sdk/server/completable.js') : rest;
const shape = (fields) => (v1 ? fields : z.object(fields));
const text = (words) => ({ content: [{ type: 'text', text: words }] });
const note = (words) => appendFileSync('seen', `${name} ${words}\n`);

async function library() {
  const server = new McpServer(
    { name, version: '1' },
    { instructions: `Be quiet in ${name}.`, capabilities: { resources: { subscribe: true } } },
  );
  const contents = (uri) => {
    note(`read ${uri}`);
    return { contents: [{ uri: uri.href, text: `${name} has ${uri}` }] };
  };
  server.registerResource('index', 'library://index', {}, contents);
  server.registerResource('hours', `${name}://hours`, {}, contents);
  const books = new ResourceTemplate(`${name}://books/{title}`, { list: undefined, complete: { title: () => [name] } });
  server.registerResource('book', books, {}, contents);
  const topic = completable(z.string(), (begun) => [`${begun} in ${name}`]);
  server.registerPrompt('review', { argsSchema: shape({ topic }) }, (args) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Review ${args.topic} in ${name}` } }],
  }));

  const tool = (toolName, run) =>
    server.registerTool(toolName, { inputSchema: shape({ how: z.string() }) }, (args, context) =>
      run(args, v1 ? { ...context, notify: context.sendNotification } : context.mcpReq),
    );
  async function work({ how }, { _meta, notify, signal }) {
    note(`began ${how}`);
    const progressToken = _meta?.progressToken;
    for (const progress of progressToken === undefined ? [] : [1, 2])
      await notify({ method: 'notifications/progress', params: { progressToken, progress, total: 2, message: name } });
    if (how === 'slowly') await new Promise((resolve) => signal.addEventListener('abort', resolve));
    if (signal.aborted) note('cancelled');
    // A client's SDK drops a notice that comes together with the result.
    await new Promise((resolve) => setTimeout(resolve, 200));
    return text('done');
  }
  tool('search', work);
  tool('shelve', work);
  tool('roots', async (_, { inputResponses }) => {
    if (!v1 && !inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const { roots } = v1 ? await server.server.listRoots() : inputResponse(inputResponses, 'roots');
    return text(roots.map(({ uri }) => uri).join());
  });
  const watched = new Set();
  tool('change', async ({ how }) => {
    if (how === 'die') process.exit(1);
    if (how === 'lists') {
      server.registerPrompt('new', {}, () => ({ messages: [] }));
      server.registerResource('new', `${name}://new`, {}, contents);
    } else if (!v1 || watched.has(how)) await server.server.sendResourceUpdated({ uri: how });
    return text('changed');
  });
  if (v1) {
    const types = await import('@modelcontextprotocol/sdk/types.js');
    server.server.setRequestHandler(types.SubscribeRequestSchema, ({ params }) => watched.add(params.uri) && {});
    server.server.setRequestHandler(types.UnsubscribeRequestSchema, ({ params }) => {
      note(`unsubscribed ${params.uri}`);
      watched.delete(params.uri);
      return {};
    });
  }
  return server;
}

if (v1) {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  await (await library()).connect(new StdioServerTransport());
} else (await import('@modelcontextprotocol/server/stdio')).serveStdio(library, { legacy: 'reject' });
