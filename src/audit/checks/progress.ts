import { defineCheck } from './check.ts';

/** Once faults stop, a correct agent can finish. The fuzzer tries that at the end of each trial. */
export const progress = defineCheck({
  rule: 'progress',
  start: () => (event) => {
    if (event.type === 'fuzz.observed' && event.data.kind === 'stuck') return event.data.problem;
  },
});
