import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { defineTool, openGuard, sqliteStore } from '../../src/index.ts';

export async function storeIn({ folder }) {
  const store = await sqliteStore(join(folder, 'test.db'));
  onTestFinished(() => store.close());
  return store;
}

/** A conversation with a real tool, which loses its answer to mail for `nobody`. */
export async function conversationIn(space, conversation = 'work') {
  const send = defineTool({
    name: 'send',
    input: z.object({ to: z.string(), body: z.string() }),
    writes: () => ({ resource: 'mail' }),
    run({ to }) {
      if (to === 'nobody') throw new Error('socket hang up');
      return 'sent';
    },
  });
  const guard = await openGuard({ store: await storeIn(space), conversation, tools: [send] });
  const ask = async (mail) => (await guard.agent.requestApproval('send', mail)).approval.id;
  return { ...guard, ask };
}
