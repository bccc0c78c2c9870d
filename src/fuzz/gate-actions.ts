import type { Pinned } from '../../events/connector-events.ts';
import type { Fact } from '../../events/event.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { decideClosing, decideEnabling, pinOf } from '../guard/gate.ts';
import type { GuardProcess } from './process.ts';
import { ENABLED_FOR_MS, type GateAction } from './steps.ts';
import { type FuzzTarget, pick } from './target.ts';

const by = 'the person';

/**
 * A connector's own `gate` would run the fuzzer for each check, and refuses a scope that is too long before the machine
 * sees it. So these actions go straight to the machine, through the process's ledger.
 */
export function actOnGate(target: FuzzTarget, action: GateAction, { ledger, tools }: GuardProcess): Promise<undefined> {
  const gated = [...tools.values()].filter((tool) => tool.gated).map(pinOf);

  function factsAt(state: Conversation, at: number): Fact[] {
    if (action.do === 'check') return [checkFact(gated, !action.fails)];
    if (action.do !== 'enable') return decideClosing(state, action.do, by);
    const own = pick(target.writes, action.write).tool;
    const named = gated.filter(({ tool }) => (action.tools ? action.tools === 'all' : tool === own));
    return decideEnabling(state, named, at + (action.forMs ?? ENABLED_FOR_MS), by, at);
  }
  return ledger.transact({ decide: (state, at) => ({ facts: factsAt(state, at), answer: () => undefined }) });
}

export const checkFact = (tools: Pinned[], passed: boolean): Fact => ({
  type: 'connector.checked',
  data: { tools, probes: [{ name: 'a probe', passed, detail: '' }] },
});
