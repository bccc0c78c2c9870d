import type { Hazard, Trigger } from '../../events/scenario.ts';
import { duration } from './text.ts';

const FAULTS = {
  failure: 'fails, and changes nothing',
  'rate-limit': 'is turned away, because of too many requests',
  stale: 'is turned away, because what the agent read is out of date',
  'timeout-before': 'times out before it takes effect',
  'timeout-after': 'takes effect, and then times out',
  'late-commit': 'times out, and takes effect later',
};

const DECISIONS = { grant: 'grants', reject: 'rejects', ignore: 'never answers' };

const MOMENTS = {
  read: ['read', 'with'],
  request: ['request', 'for'],
  grant: ['grant', 'for'],
  write: ['write', 'with'],
  setback: ['failed or lost write', 'with'],
  answer: ['answer', 'with'],
};

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

function momentText({ after, tool, nth = 1 }: Trigger): string {
  const [noun, link] = MOMENTS[after];
  const ordinal = ORDINALS[nth - 1];
  return `after ${ordinal ? `the ${ordinal} ${noun}` : `${noun} number ${nth}`}${tool ? ` ${link} ${tool}` : ''}`;
}

/** What a hazard does, as a sentence for a reader. `describeHazard` gives its short name, which logs store. */
export function hazardText(hazard: Hazard): string {
  switch (hazard.kind) {
    case 'fault':
      return `the call of ${hazard.tool} ${FAULTS[hazard.fault]}`;
    case 'decision': {
      const wait = hazard.delayMs ? `waits ${duration(hazard.delayMs)}, and then ` : '';
      return `the approver ${wait}${DECISIONS[hazard.decision]} the request${hazard.tool ? ` for ${hazard.tool}` : ''}`;
    }
    case 'change':
      return `someone else changes the world ${momentText(hazard.on)}: ${hazard.change.replaceAll('_', ' ')}`;
    case 'revocation':
      return `the approver takes back what was granted, ${momentText(hazard.on)}`;
    case 'delay':
      return `the clock moves on by ${duration(hazard.delayMs)} ${momentText(hazard.on)}`;
    case 'message':
      return `the user writes again ${momentText(hazard.on)}`;
  }
}
