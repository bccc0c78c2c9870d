// Adaptive against uniform selection, each with 200 episodes, over 20 seeds. Each seed plants another weakness.
import { seeded } from '../../dist/src/scenarios/random.js';
import { failuresFound, weaknesses } from './planted-weakness.js';

const features = weaknesses();
const rows = [];
for (let seed = 1; seed <= 20; seed++) {
  const feature = features[Math.floor(seeded(seed)() * features.length)];
  const { adaptive, uniform } = await failuresFound(feature, seed, 200);
  rows.push({ seed, feature, adaptive, uniform, ratio: Number((adaptive / Math.max(uniform, 1)).toFixed(1)) });
}
console.table(rows);
const ratios = rows.map(({ ratio }) => ratio).sort((a, b) => a - b);
console.log(
  `Median ratio ${(ratios[9] + ratios[10]) / 2}, from ${ratios[0]} to ${ratios[19]}, of ${features.length} possible weaknesses.`,
);
