/** Raised whenever the built-in scenarios change, so that closure never mixes evidence from two versions. */
export const SUITE_VERSION = 3;
