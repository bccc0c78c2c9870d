/** Numbers from 0 up to 1, the same for the same seeds on every machine. Neighbouring seeds give unrelated numbers. */
export function seeded(...seeds: number[]): () => number {
  let state = seeds.reduce((mixed, seed) => scramble(mixed + seed + 0x9e3779b9), 0);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}
