import fc from 'fast-check';

export const oneOf = fc.constantFrom;

/** Undefined `odds` times as often as one of the values. */
export const rarely = <const T>(odds: number, ...values: T[]) =>
  oneOf<(T | undefined)[]>(...Array(odds * values.length).fill(undefined), ...values);

export const weighted = <T>(...choices: [number, fc.Arbitrary<T>][]) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
