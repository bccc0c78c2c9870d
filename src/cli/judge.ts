import { InputError } from '../../events/errors.ts';
import type { RunSetup } from '../harness/run.ts';

export type JudgeOptions = { judgeUrl?: string; judgeModel?: string };

/** Connects the judge model, if one is named. */
export async function chooseJudge({ judgeUrl: url, judgeModel: model }: JudgeOptions): Promise<RunSetup['judge']> {
  if (url === undefined) {
    if (model === undefined) return undefined;
    throw new InputError('--judge-model names a model, and no server is named for it. Add --judge-url.');
  }
  const { connectJudge } = await import('../harness/connect-judge.ts');
  return connectJudge({ url, model }, { url: '--judge-url', model: '--judge-model' });
}
