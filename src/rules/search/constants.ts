import { type ASTNode, evaluate } from '@marcbachmann/cel-js';
import { memo } from '../../../events/memo.ts';
import { textsMatching } from '../../scenarios/pattern-samples.ts';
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

/** Letters are easier to read in a report, and are valid in more fields. */
const samplesOf = (pattern: string): string[] =>
  textsMatching(pattern, SAMPLES_PER_PATTERN).flatMap((sample) => [sample, sample.replace(/[^\w./@:-]/g, 'x')]);
