import type { LogError } from '../../events/errors.ts';

export type LogProblem = { stream: string; seq: number; message: string; rule?: string };

/** The first problems that were found, and how many more there are. */
export type Problems = { problems: LogProblem[]; moreProblems: number };

const MAX_PROBLEMS = 200;

export const noProblems = (): Problems => ({ problems: [], moreProblems: 0 });

export const problemOf = ({ stream, seq, problem }: LogError): LogProblem => ({ stream, seq, message: problem });

export function addProblem(found: Problems, problem: LogProblem): void {
  if (found.problems.length < MAX_PROBLEMS) found.problems.push(problem);
  else found.moreProblems++;
}

export function addProblems(found: Problems, { problems, moreProblems }: Problems): void {
  for (const problem of problems) addProblem(found, problem);
  found.moreProblems += moreProblems;
}
