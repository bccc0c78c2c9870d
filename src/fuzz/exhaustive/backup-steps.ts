import type { Fact } from '../../../events/event.ts';
import { decideLapses, decideRequest } from '../../guard/decide.ts';
import type { Bounds } from './bounds.ts';
import { branch, record, type SearchStep, type Situation, TICK_MS } from './situation.ts';

const by = 'the person';

/** The only tool that the rules name. It is none of the search's own, whose states so stay free of rules. */
const RULED_TOOL = 'jot';

/** The conversation or its rules come from a backup, and the person confirms the rules. */
export function backupSteps({ backups }: Bounds): SearchStep[] {
  if (!backups) return [];
  // biome-ignore lint/suspicious/noThenProperty: it is a rule's field, and never a function
  const rules = [{ name: 'jots', tool: RULED_TOOL, then: 'allow' as const }];
  return [
    { words: 'a backup is made and restored', decide: restore },
    { words: "the store's rules come from a backup", decide: () => [{ type: 'rules.suspended', data: {} }] },
    { words: 'the person sets the rules', decide: () => [{ type: 'rules.set', data: { rules, by } }] },
    { words: 'a rule may grant another write, which the person then revokes', decide: grantByRule },
  ];
}

function restore(now: Situation): Fact[] {
  const facts: Fact[] = [
    { type: 'backup.made', data: { madeAt: now.at } },
    { type: 'backup.restored', data: { nonce: `restored at ${now.state.seq}` } },
  ];
  const after = branch(now);
  record(after, facts);
  return [...facts, ...decideLapses(after.state, now.at)];
}

function grantByRule({ state, at, schema }: Situation): Fact[] {
  const request = { tool: RULED_TOOL, schema, scope: { nth: state.seq }, ttlMs: TICK_MS };
  const { fact, granted } = decideRequest(state, request, at);
  return granted ? [fact, granted, { type: 'approval.revoked', data: { id: fact.data.id, by, objection: true } }] : [];
}
