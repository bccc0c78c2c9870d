import { checkGates, checkGatesSuit } from '../../reports/gates.ts';
import { checkJunit } from '../files.ts';
import { type PresentOptions, present } from '../present.ts';
import { reportFrom } from '../source.ts';

export default async function report(run: string, options: PresentOptions): Promise<number> {
  await checkJunit(options.junit);
  const found = await reportFrom(run, options);
  checkGatesSuit(!!found.levels, options);
  // An unfinished run may not have reached a family yet.
  if (found.status === 'completed')
    checkGates(
      options,
      found.episodes.map(({ family }) => family),
    );
  return present(found, options);
}
