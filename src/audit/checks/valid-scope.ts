import { defineCheck } from './check.ts';

/** Malformed input is refused as invalid. Only the fuzzer knows which input was malformed. */
export const validScope = defineCheck({
  rule: 'valid scope',
  start: (history) => (event) => {
    if (event.type !== 'fuzz.observed' || event.data.kind !== 'malformed') return;
    const { since, flaw, answer } = event.data;
    if (!answer.startsWith('invalid_') || history.changesSince(since).length > 0)
      return `input with ${flaw} was taken for valid`;
  },
});
