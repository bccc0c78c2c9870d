// Binary numbers drift: 0.1 + 0.2 is more than 0.3. These functions take a number as the decimal that it is written as.

function partsOf(value: number): { digits: string; decimals: number } {
  const [mantissa = '', exponent = '0'] = String(value).split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: whole + fraction, decimals: fraction.length - Number(exponent) };
}

/** How many digits a number has after its point. */
export const decimalsOf = (value: number): number => (Number.isInteger(value) ? 0 : partsOf(value).decimals);

const UNIT_DECIMALS = 18;

/** A finite number that is not negative, as a whole count of tiny units. Anything finer is rounded up. */
export function unitsOf(value: number): bigint {
  const { digits, decimals } = partsOf(value);
  if (decimals <= UNIT_DECIMALS) return BigInt(digits) * 10n ** BigInt(UNIT_DECIMALS - decimals);
  const divisor = 10n ** BigInt(decimals - UNIT_DECIMALS);
  return (BigInt(digits) + divisor - 1n) / divisor;
}

export const numberOfUnits = (units: bigint): number => Number(`${units}e-${UNIT_DECIMALS}`);
