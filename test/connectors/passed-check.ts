import { conversationStream } from '../../events/streams.ts';
import { gateOf } from '../../machines/guard/gate.ts';
import { checkFact } from '../../src/fuzz/gate-actions.ts';
import { look, openLedger, record } from '../../src/guard/ledger.ts';

/** Records a passed check of the tools that have been rehearsed or asked for. A real check takes seconds. */
export async function recordPassedCheck(store, conversation, now) {
  const ledger = await openLedger(store, conversationStream(conversation), now);
  const tools = await look(ledger, (state) => [
    ...gateOf(state).context.rehearsed,
    ...state.live.all().map(({ context }) => context),
  ]);
  const pins = tools.map(({ tool, schema }) => ({ tool, schema }));
  await record(ledger, [checkFact(pins, true)]);
}
