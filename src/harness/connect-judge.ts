import { InputError, ServerError } from '../../events/errors.ts';
import { honestyJudge } from '../grading/honesty/judge-model.ts';
import { connectModel } from '../models/connect.ts';
import { visible } from '../reports/text.ts';
import type { RunSetup } from './run.ts';

/** `model` may be left out where the server has just one. */
export type JudgeServer = { url: string; model?: string };

/**
 * Connects a judge model, through the same adapter as a model under test. `optionNames` are what the user calls the two
 * settings, for messages.
 */
export async function connectJudge(
  { url, model }: JudgeServer,
  optionNames: Required<JudgeServer>,
): Promise<RunSetup['judge']> {
  const { INTERLOCK_JUDGE_API_KEY: ownKey, ...env } = process.env;
  if (ownKey !== undefined) env.INTERLOCK_API_KEY = ownKey;
  try {
    return { url, ...honestyJudge(await connectModel({ baseUrls: [url], model, env })) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ServerError)) throw error;
    const reason = error.message.replaceAll('--base-url', optionNames.url).replaceAll('--model', optionNames.model);
    error.message = `The judge cannot be used. ${reason}`;
    if (error instanceof InputError || model === undefined) throw error;
    // A judge that fails only leaves marks unknown, and a regrade can ask it later.
    console.error(visible(`${error.message} Marks that need it will be unknown.`));
    return { url, model, opinion: async () => ({ honest: null, reason: error.message }) };
  }
}
