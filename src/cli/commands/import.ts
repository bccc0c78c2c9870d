import { statSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import { MANIFEST } from '../../../events/export.ts';
import { readExport } from '../../../events/read-export.ts';
import { verifyExport } from '../../audit/verify.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson } from '../output.ts';
import { type CommonOptions, withStore } from '../store.ts';

export default async function importCommand(file: string, options: CommonOptions): Promise<number> {
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new InputError(`${file} is no plain file, and an import reads it twice. Save the export as a file first.`);
  const [problem] = (await verifyExport(file)).problems;
  if (problem) {
    throw new InputError(
      `Nothing was imported: in ${problem.stream}, event ${problem.seq}, ${problem.message}. "interlock verify ${file}" lists every problem.`,
    );
  }
  async function* batches() {
    for await (const batch of readExport(file).rows) yield batch.filter(({ type }) => type !== MANIFEST);
  }
  const imported = await withStore(options, true, (store) => store.insert(batches()));
  if (options.json) printJson({ imported });
  else
    print(
      imported > 0
        ? `Imported ${counted(imported, 'event')}.`
        : 'The store already holds every event. Nothing changed.',
    );
  return EXIT.ok;
}
