import { defineCheck } from './check.ts';
import { misreadInput } from './history/misread-input.ts';

/** Two spellings of an instant, or of a set of addresses, are one scope. Only the fuzzer knows what was meant. */
export const sameInstant = defineCheck({
  rule: 'same instant',
  start: (history) => (event) => {
    const { type, data } = event;
    if (type === 'fuzz.observed' && data.kind === 'meant' && data.respelled) return misreadInput(history, data);
  },
});
