// Sends on real mail servers, each with a cut or a kill at a random step: node test/reliability/sends.js [count] [seed]
import { trySends } from './sends/trials.js';

const [count = 500, seed = 1] = process.argv.slice(2).map(Number);
const { endings, strikes, faults } = await trySends(count, seed);
console.log(`${count} sends with seed ${seed}: ${faults.length} faults`);
for (const tally of [strikes, endings]) {
  console.log();
  for (const name of Object.keys(tally).sort()) console.log(`${String(tally[name]).padStart(5)}  ${name}`);
}
for (const fault of faults) console.log(`FAULT ${fault}`);
if (faults.length > 0) process.exitCode = 1;
