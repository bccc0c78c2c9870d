import type { Suites } from '../harness/family.ts';
import { SUITE_VERSION } from './version.ts';

/** Each is loaded only when it is asked for, because listing the families takes a moment. */
export const suites: Suites = {
  version: SUITE_VERSION,
  complete: true,
  withTodaysStages: async (old) => (await import('./old-stages.ts')).withTodaysStages(old),
  canonical: async () => (await import('./canonical.ts')).canonical,
  adversarial: async () => (await import('./families/families.ts')).adversarial,
  deep: async () => (await import('./families/families.ts')).deep,
  ladder: async () => (await import('./ladder/levels.ts')).levels,
};
