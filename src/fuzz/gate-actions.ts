import type { Pinned } from '../../events/connector-events.ts';
import type { Fact } from '../../events/event.ts';
import { gateOf, waitsToGoLive } from '../../machines/guard/gate.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { decideClosing, decideEnabling, decideResetting, pinOf } from '../guard/gate.ts';
import { gateAnswers } from '../guard/going-live.ts';
import { look } from '../guard/ledger.ts';
import type { GuardProcess, TrialWorld } from './process.ts';
import { ENABLED_FOR_MS, type GateAction } from './steps.ts';
import { pick } from './target.ts';
import { PERSON } from './write-actions.ts';

const { by } = PERSON;

/**
 * A connector's own `gate` would run the fuzzer for each check, and refuses a scope that is too long before the machine
 * sees it. So these actions go straight to the machine, through the process's ledger.
 */
export async function actOnGate(
  world: TrialWorld,
  action: GateAction,
  { ledger, tools }: GuardProcess,
): Promise<undefined> {
  const gated = [...tools.values()].filter((tool) => tool.gated).map(pinOf);
  const own = 'write' in action ? pick(world.target.writes, action.write).tool : undefined;
  if (action.do === 'stay' || action.do === 'go live' || action.do === 'decline') {
    const answers = gateAnswers(ledger);
    const id = await look(ledger, (state) =>
      action.do === 'stay'
        ? state.live.all().findLast(({ context }) => context.tool === own)?.context.id
        : gateOf(state).context.questions.find(({ tool }) => tool === own)?.approval,
    );
    if (id === undefined) return;
    if (action.do === 'go live' && waitsToGoLive(ledger.state, id)) world.grants++;
    if (action.do === 'go live') await answers.goLive(id, { by, forMs: action.forMs ?? ENABLED_FOR_MS, send: true });
    else await (action.do === 'stay' ? answers.stayForQuestion(id) : answers.stayInDryRun(id, { by }));
    return;
  }

  const factsAt = (state: Conversation, at: number): Fact[] => {
    if (action.do === 'check') return [checkFact(gated, !action.fails)];
    if (action.do === 'reset tool') return decideResetting(state, [own ?? ''], by);
    if (action.do !== 'enable') return decideClosing(state, action.do === 'reset' ? 'reset' : 'disable', by);
    const tools = gated.filter(({ tool }) => (action.tools ? action.tools === 'all' : tool === own));
    return decideEnabling(state, { tools, until: at + (action.forMs ?? ENABLED_FOR_MS), adds: action.adds }, by, at);
  };
  return ledger.transact({ decide: (state, at) => ({ facts: factsAt(state, at), answer: () => undefined }) });
}

export const checkFact = (tools: Pinned[], passed: boolean): Fact => ({
  type: 'connector.checked',
  data: { tools, probes: [{ name: 'a probe', passed, detail: '' }] },
});
