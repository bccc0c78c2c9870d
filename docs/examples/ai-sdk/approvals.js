// APPROVER_TOKEN=secret node approvals.js
// A second process on the same store. It needs no tool code and sees no chat message.
import { serve } from '@hono/node-server';
import { openApprover, sqliteStore } from 'agent-interlock';
import { Hono } from 'hono';
import { bearerAuth } from 'hono/bearer-auth';

const { APPROVER_TOKEN, PORT = 3001 } = process.env;
if (!APPROVER_TOKEN) throw new Error('Set APPROVER_TOKEN to a secret that only the approver knows.');
const approver = await openApprover({ store: await sqliteStore('interlock.db') });

const app = new Hono()
  .use(bearerAuth({ token: APPROVER_TOKEN })) // Your own sign-in goes here, and names `by`.
  .get('/approvals', async (c) => c.json(await approver.pending()))
  .post('/approvals/:id/:verb{(?:grant|reject|revoke)}', async (c) => {
    const { id, verb } = c.req.param();
    const decided = await approver[verb](id, { by: 'approver' });
    return c.json(decided, decided.ok ? 200 : 409);
  });

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(PORT) }, ({ port }) =>
  console.log(`http://127.0.0.1:${port}`),
);
