// What stands in the place of content that `interlock erase` has removed. This file loads no schema.

import { digest } from './chain.ts';
import { type JsonObject, scopeText } from './json.ts';
import { memo } from './memo.ts';
import { conversationStream, runOfEpisode, runStream } from './streams.ts';

const DIGEST_CHARS = 32;
const ERASED_NAME = /^erased-[0-9a-f]{32}$/;
const ERASED_SCOPE = /^\{"\$erased":"[0-9a-f]{32}"\}$/;
const CONVERSATIONS = conversationStream('');

const shortDigest = memo((text: string) => digest(text).slice(0, DIGEST_CHARS));

/** Stands for the name of a resource, an address or a conversation. One that is empty or erased stays as it is. */
export const erasedName = (name: string): string =>
  name === '' || ERASED_NAME.test(name) ? name : `erased-${shortDigest(name)}`;

export const isErasedScope = (scope: string): boolean => ERASED_SCOPE.test(scope);

/** Stands for a scope, as canonical JSON. The same call gives the same digest later, and so is still recognised. */
export const erasedScope = (scope: string): string =>
  isErasedScope(scope) ? scope : `{"$erased":"${shortDigest(scope)}"}`;

export const erasedArguments = (args: JsonObject): JsonObject => JSON.parse(erasedScope(scopeText(args)));

/** The key under which an erased event keeps the answer to a rule's condition. */
export const answerKey = (condition: string): string => shortDigest(condition).slice(0, 12);

/** The key under which it keeps that an `allow` with this condition did not cover its wider roots. */
export const widerRootsKey = (condition = ''): string => answerKey(`under wider roots: ${condition}`);

/** How the record of an erasure names a stream. An episode goes by its run, and a conversation by its name's digest. */
export function recordedName(stream: string): string {
  if (stream.startsWith(CONVERSATIONS)) return conversationStream(erasedName(stream.slice(CONVERSATIONS.length)));
  const runId = runOfEpisode(stream);
  return runId === undefined ? stream : runStream(runId);
}
