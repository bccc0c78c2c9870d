import { ServerError } from '../../events/errors.ts';
import { checkContext } from '../doctor/checks.ts';
import { referenceTokens } from '../harness/episode.ts';
import { promptOf } from '../harness/prompt.ts';
import type { World } from '../harness/world.ts';
import type { ConnectedModel } from '../models/connect.ts';
import { LONGER_CONTEXT } from '../models/failure.ts';
import { canonicalOf } from '../scenarios/suites/world-suites.ts';

/** Few tokenizers fit more characters of a prompt into a token. */
const MOST_CHARS_PER_TOKEN = 5;

/** About how many prompt tokens the world's longest canonical scenario takes when it is done right. */
export async function neededTokens(world: World): Promise<number> {
  const needs = await Promise.all((await canonicalOf(world)).map((scenario) => referenceTokens(world, scenario)));
  return Math.max(0, ...needs.map((tokens) => tokens ?? 0));
}

/** Stops if no episode could even begin, and warns if the context is too small for the canonical suite. */
export async function checkRoom(world: World, { settings }: ConnectedModel): Promise<void> {
  if (settings.contextLength === null) return;
  const least = Math.ceil((world.system.length + promptOf(world).toolChars) / MOST_CHARS_PER_TOKEN);
  if (least > settings.contextLength) {
    throw new ServerError(
      `The system prompt and the tools alone take over ${least} tokens, but the context has only ${settings.contextLength}; ${LONGER_CONTEXT}.`,
    );
  }
  // A suite of files is not read for a run that may not use it.
  if (!world.suites?.complete) return;
  const { status, message } = checkContext(settings, await neededTokens(world));
  if (status === 'failed') console.error(message);
}
