import { isMainThread } from 'node:worker_threads';

export function ready() {}

/** A job is a number to square, or says how to go wrong. */
export default async function square(job) {
  if (job === 'throw') throw new RangeError('no square');
  if (job !== 'crash') return job * job;
  if (isMainThread) return 'done again';
  return new Promise(() =>
    setImmediate(() => {
      throw new Error('the thread broke');
    }),
  );
}
