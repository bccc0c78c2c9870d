// The peers' workload through the guard on a SQLite file. Each intent is synced to disk before its effect.
import { openGuard, sqliteStore } from '../../dist/src/index.js';
import { FINAL, toolSpecs } from './peers/workload.js';

export const rulesOf = ({ name, description, schema, kind }) => ({
  name,
  description,
  input: schema,
  ...(kind === 'read' ? { reads: () => ({ resource: name }) } : { approval: kind === 'approved write' }),
});

export const tools = toolSpecs.map((spec) => ({ ...rulesOf(spec), run: spec.run }));

export async function create(script, file) {
  const store = await sqliteStore(file);
  const open = (conversation) => openGuard({ store, conversation, tools });
  async function run(guard, thread, from) {
    for (let done = from, call = script(done); call; call = script(++done)) {
      const agent = guard.agent.turn();
      const result = await agent.call(call.name, call.args);
      if (result.ok) continue;
      const { approval } = await agent.requestApproval(call.name, call.args);
      return { guard, thread, done, id: approval.id };
    }
    return { thread, text: FINAL };
  }
  let threads = 0;
  return {
    start: async (thread = `t${threads++}`) => run(await open(thread), thread, 0),
    async approveAndResume({ guard, thread, done, id }) {
      await guard.approver.grant(id, { by: 'bench' });
      return run(guard, thread, done);
    },
    reopen: async (thread) => (await open(thread)).approver.pending(),
    close: () => store.close(),
  };
}
