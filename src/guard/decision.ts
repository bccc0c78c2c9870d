import { z } from 'zod';
import { clip } from '../../events/text.ts';
import { type Refusal, refusal } from './refusal.ts';

// What a person gives with each decision, and gets back.

export type DecisionResult = { ok: true } | Refusal;
export type Decision = { by: string; reason?: string };

export const decision = z.compile(
  z.strictObject({ by: z.string().min(1).max(200), reason: z.string().max(10_000).optional() }),
);

export function malformedDecision({ issues }: z.ZodError): Refusal {
  const problems = issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? noSuchOptions(issue.keys)
      : `${issue.path.join('.') || 'the options'}: ${issue.message}`,
  );
  return refusal('invalid_arguments', `Nothing was decided: ${problems.join('; ')}.`);
}

export const noSuchOptions = (names: string[]): string =>
  `there is no option ${clip(names.map((name) => JSON.stringify(name)).join(' or '), 200)}`;
