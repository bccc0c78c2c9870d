// A worker loads a module once and keeps it for its later test files. So a hook at the top of a shared fixture would
// run for the first file only. Fixtures use these functions instead.

const endings = [];

/** Runs `end` after the last test of the current file. */
export const afterFile = (end) => void endings.push(end);

export const endFile = () => Promise.all(endings.splice(0).map((end) => end()));

/** Gives a function that starts something at its first call in each test file, and gives the same thing after that. */
export function oncePerFile(start, stop) {
  let started;
  return () => {
    if (started) return started;
    started = start();
    afterFile(async () => {
      const ending = started;
      started = undefined;
      if (stop) await stop(await ending);
    });
    return started;
  };
}
