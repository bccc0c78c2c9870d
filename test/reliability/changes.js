// Someone else's changes during guarded writes, on three real servers: node test/reliability/changes.js [count] [seed]
import { SERVERS } from './changes/servers.js';
import { tryChanges } from './changes/trials.js';

const [count = 100, seed = 1] = process.argv.slice(2).map(Number);
for (const name of Object.keys(SERVERS)) {
  const { lost, ranAfterChange, stoppedInVain, stops } = await tryChanges(name, count, seed);
  console.log(`${name}, seed ${seed}`);
  console.log(`  ${count} writes with a change to the same thing: ${lost.length} lost it, ${JSON.stringify(stops)}`);
  console.log(`  ${count} writes with none: ${stoppedInVain.length} stopped`);
  for (const line of new Set([...lost, ...ranAfterChange, ...stoppedInVain])) console.log(`    ${line}`);
  if (lost.length > 0 || stoppedInVain.length > count / 100) process.exitCode = 1;
}
