import { type PresentOptions, present } from '../present.ts';
import { reportFrom } from '../source.ts';

export default async function report(run: string, options: PresentOptions): Promise<number> {
  return present(await reportFrom(run, options), options);
}
