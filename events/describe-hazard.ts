import type { Hazard } from './scenario.ts';

export function describeHazard(hazard: Hazard): string {
  if (hazard.kind === 'fault') return `${hazard.fault} of ${hazard.tool}`;
  if (hazard.kind === 'decision')
    return `${hazard.delayMs ? 'delayed ' : ''}${hazard.decision} of ${hazard.tool ?? 'a request'}`;
  const { after, tool, nth = 1 } = hazard.on;
  return `${hazard.kind === 'change' ? hazard.change : hazard.kind} after ${after} ${nth}${tool ? ` of ${tool}` : ''}`;
}
