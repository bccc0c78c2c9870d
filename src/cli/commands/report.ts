import { checkJunit } from '../files.ts';
import { type PresentOptions, present } from '../present.ts';
import { reportFrom } from '../source.ts';

export default async function report(run: string, options: PresentOptions): Promise<number> {
  await checkJunit(options.junit);
  return present(await reportFrom(run, options), options);
}
