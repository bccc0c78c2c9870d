// The names of the three kinds of stream.

export const RUNS = 'run/';
export const runStream = (runId: string): string => RUNS + runId;
export const episodeStream = (runId: string, episodeId: string): string => `episode/${runId}/${episodeId}`;
export const conversationStream = (name: string): string => `conversation/${name}`;

/** The id of the run that a stream is an episode of, if it is one. */
export const runOfEpisode = (stream: string): string | undefined => /^episode\/([^/]*)\//.exec(stream)?.[1];
