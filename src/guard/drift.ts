import { setTimeout as sleep } from 'node:timers/promises';

/** The second pause finds a clock that shows only seconds. */
const PAUSES_MS = [2, 1100];

/**
 * Someone's edit changes a read once. A clock or a counter changes it again and again, and so proves nothing. `first` is
 * the digest of a result, and `readAgain` gives a new one.
 */
export async function differsEveryTime(
  first: string | undefined,
  readAgain: () => Promise<string | undefined>,
): Promise<boolean> {
  let last = first;
  const differsAfter = async (pauseMs: number) => {
    await sleep(pauseMs);
    const earlier = last;
    last = await readAgain();
    return last !== earlier;
  };
  for (const pauseMs of PAUSES_MS) if ((await differsAfter(pauseMs)) && (await differsAfter(pauseMs))) return true;
  return false;
}
