// Loaded with --import. As the process ends, it prints to stderr what it has used, as JSON.
import { readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

/** Fields 14 and 15 are user and system time, in hundredths of a second. Field 2 is a name in brackets. */
function secondsIn(statFile) {
  const fromField3 = readFileSync(statFile, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fromField3[11]) + Number(fromField3[12])) / 100;
}

if (isMainThread)
  process.on('exit', () => {
    const processorSeconds = secondsIn('/proc/self/stat');
    const mainThreadSeconds = secondsIn('/proc/thread-self/stat');
    const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
    console.error(JSON.stringify({ processorSeconds, mainThreadSeconds, peakMegabytes }));
  });
