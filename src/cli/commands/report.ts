import { RunLog } from '../../harness/run-log.ts';
import { type PresentOptions, present } from '../present.ts';
import { withStore } from '../store.ts';

export default async function report(run: string, options: PresentOptions): Promise<number> {
  return present((await withStore(options, false, (store) => RunLog.open(store, run))).report(), options);
}
