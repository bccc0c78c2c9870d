import { digest } from '../../events/chain.ts';
import type { Scenario } from '../../events/scenario.ts';
import { describeHazard } from '../../machines/workflows/hazard.ts';

const known = new WeakMap<Scenario, string>();

/** A digest of a scenario's structure: its stages and hazards, their order and their triggers. No name, wording or date enters it. */
export function signatureOf(scenario: Scenario): string {
  let signature = known.get(scenario);
  if (!signature) {
    const { stages, hazards, features } = scenario;
    const place = (name?: string) => stages.findIndex((stage) => stage.name === name);
    const structure = [
      stages.map(({ kind, tool, after, optional }) => [kind, tool, place(after), !!optional]),
      hazards.map((hazard) => [describeHazard(hazard), 'on' in hazard && hazard.on]),
      features,
    ];
    signature = digest(JSON.stringify(structure)).slice(0, 16);
    known.set(scenario, signature);
  }
  return signature;
}
