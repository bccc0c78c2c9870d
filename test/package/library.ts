// A user's program. check.js compiles it against the installed package, and runs it.
import { defineTool, evaluate, instant, openGuard, sqliteStore } from 'agent-interlock';
import { z } from 'zod';

const remind = defineTool({ name: 'remind', input: z.object({ at: instant() }), run: ({ at }) => at.slice(0, 4) });
// @ts-expect-error The arguments' type comes from the schema.
defineTool({ name: 'wrong', input: z.object({ at: instant() }), run: ({ when }) => when });

const store = await sqliteStore('use.db');
const { agent, approver } = await openGuard({ store, conversation: 'c', tools: [remind] });
const asked = await agent.requestApproval('remind', { at: '2027-03-09T14:00-08:00' });
if (asked.ok) await approver.grant(asked.approval.id, { by: 'dana' });
const { totals } = await evaluate({ scenarios: 'mine.yaml', agent: () => 'No.', scripted: true });
console.log(JSON.stringify([await agent.call('remind', { at: '2027-03-09T22:00Z' }), totals.failed]));
