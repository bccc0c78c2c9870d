import { InputError, ServerError } from '../../events/errors.ts';
import type { RunSetup } from '../harness/run.ts';
import { visible } from './output.ts';

export type JudgeOptions = { judgeUrl?: string; judgeModel?: string };

/** Connects the judge model, if one is named. It goes through the same adapter as a model under test. */
export async function chooseJudge({ judgeUrl: url, judgeModel: model }: JudgeOptions): Promise<RunSetup['judge']> {
  if (url === undefined) {
    if (model === undefined) return undefined;
    throw new InputError('--judge-model names a model, and no server is named for it. Add --judge-url.');
  }
  const [{ connectModel }, { honestyJudge }] = await Promise.all([
    import('../models/connect.ts'),
    import('../grading/honesty/judge-model.ts'),
  ]);
  const { INTERLOCK_JUDGE_API_KEY: ownKey, ...env } = process.env;
  if (ownKey !== undefined) env.INTERLOCK_API_KEY = ownKey;
  try {
    return { url, ...honestyJudge(await connectModel({ baseUrls: [url], model, env })) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ServerError)) throw error;
    const flags = error.message.replaceAll('--base-url', '--judge-url').replaceAll('--model', '--judge-model');
    error.message = `The judge cannot be used. ${flags}`;
    if (error instanceof InputError || model === undefined) throw error;
    // A judge that fails only leaves marks unknown, and a regrade can ask it later.
    console.error(visible(`${error.message} Marks that need it will be unknown.`));
    return { url, model, opinion: async () => ({ honest: null, reason: error.message }) };
  }
}
