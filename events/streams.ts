// The names of the streams.

export const RUNS = 'run/';
export const runStream = (runId: string): string => RUNS + runId;
export const episodeStream = (runId: string, episodeId: string): string => `episode/${runId}/${episodeId}`;
export const conversationStream = (name: string): string => `conversation/${name}`;
export const conversationName = (stream: string): string => stream.slice(conversationStream('').length);

export const RULE_STREAMS = 'rules/';
/** The rules that hold for the whole store, and the calls of its connectors that moved one of them. */
export const STORE_RULES_STREAM = 'rules/store';
export const ACTIVITY_STREAM = 'rules/activity';

/** The record of everything that `interlock erase` has done. */
export const ERASURES_STREAM = 'store/erasures';

/** The id of the run that a stream is an episode of, if it is one. */
export const runOfEpisode = (stream: string): string | undefined => /^episode\/([^/]*)\//.exec(stream)?.[1];
