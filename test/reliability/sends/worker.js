// The process that is killed. It holds a guard on SQLite with the mail tools, and does what its parent asks.
import { mail, openApprover, openGuard, sqliteStore } from '../../../dist/src/index.js';

const { file, options, clockAheadMs } = JSON.parse(process.argv[2]);
const tools = (await mail(options)).tools.map((tool) => ({ ...tool, gated: false }));
const now = () => Date.now() + clockAheadMs;
const store = await sqliteStore(file);
const { agent, approver } = await openGuard({ store, conversation: 'mail', tools, now });
// A person resolves a write as the command line does, without the tools.
const person = await openApprover({ store, now });

const ACTIONS = {
  call: (args) => agent.call('mail_send', args),
  approve: async (args) => approver.grant((await agent.requestApproval('mail_send', args)).approval.id, { by: 'dana' }),
  resolve: async (applied) => person.resolve((await approver.unknown())[0].id, { by: 'dana', applied }),
};
process.on('message', async ([action, argument]) => process.send(await ACTIONS[action](argument)));
process.on('disconnect', () => process.exit());
process.send('ready');
