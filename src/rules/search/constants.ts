import { type ASTNode, evaluate } from '@marcbachmann/cel-js';
import fc from 'fast-check';
import { memo } from '../../../events/memo.ts';
import { callOf, literalOf, termsOf } from '../syntax.ts';

/** The values that a condition names. Mistakes in a condition show at them, or just beside them. */
export type Constants = { texts: string[]; numbers: number[]; durationsMs: number[]; timesMs: number[] };

const SAMPLES_PER_PATTERN = 12;

export function constantsIn(ast: ASTNode): Constants {
  const found: Constants = { texts: [], numbers: [], durationsMs: [], timesMs: [] };
  const taken = new Set<ASTNode | undefined>();
  for (const { node } of termsOf(ast)) {
    const literal = taken.has(node) ? undefined : literalOf(node);
    if (typeof literal === 'number') found.numbers.push(literal);
    if (typeof literal === 'string') found.texts.push(literal);

    const call = callOf(node);
    const last = call?.operands.at(-1);
    const text = literalOf(last);
    if (typeof text !== 'string') continue;
    if (call?.name === 'matches') found.texts.push(...textsNear(text));
    else if (call?.name === 'duration') found.durationsMs.push(...durationMs(text));
    else if (call?.name === 'timestamp') found.timesMs.push(...[Date.parse(text)].filter(Number.isFinite));
    else continue;
    taken.add(last);
  }
  return found;
}

export function joined(all: readonly Constants[]): Constants {
  const distinct = <T>(of: (each: Constants) => T[]) => [...new Set(all.flatMap(of))];
  return {
    texts: distinct((each) => each.texts),
    numbers: distinct((each) => each.numbers),
    durationsMs: distinct((each) => each.durationsMs),
    timesMs: distinct((each) => each.timesMs),
  };
}

function durationMs(text: string): number[] {
  try {
    return [Number(evaluate('duration(text).getMilliseconds()', { text }))];
  } catch {
    return [];
  }
}

/** The plain words in a pattern, and texts that it matches. */
const textsNear = memo((pattern: string): string[] => {
  const bare = pattern.replace(/\(\?[imsU]+\)/g, '').replace(/\(\?[imsU]+:/g, '(?:');
  const words = bare
    .replace(/\\[a-zA-Z]|(?<!\\)(\[[^\]]*\]|\{[\d,]*\}|\(\?:|\.[*+]|[()|^$*+?])/g, '\n')
    .replace(/\\(.)/g, '$1')
    .split('\n');
  return [...new Set([...words, ...samplesOf(bare)])].filter(Boolean);
});

function samplesOf(pattern: string): string[] {
  try {
    // Without anchors, fast-check would surround each match with noise. It does not know word boundaries.
    const whole = new RegExp(`^(?:${pattern.replace(/\\[bBAz]/g, '').replace(/(?<![\\[])\^|(?<!\\)\$/g, '')})$`);
    const samples = fc.sample(fc.stringMatching(whole, { size: 'xsmall' }), { seed: 1, numRuns: SAMPLES_PER_PATTERN });
    // Letters are easier to read in a report, and are valid in more fields.
    return samples.flatMap((sample) => [sample, sample.replace(/[^\w./@:-]/g, 'x')]);
  } catch {
    // RE2 has syntax that JavaScript lacks. The pattern's words are still tried.
    return [];
  }
}
