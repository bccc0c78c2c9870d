import { statSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import { MANIFEST } from '../../../events/export.ts';
import { readExport } from '../../../events/read-export.ts';
import { recordingOf } from '../../../events/recording.ts';
import { isSqliteFile } from '../../../events/stores/sqlite-file.ts';
import { type Verified, verify, verifyExport } from '../../audit/verify.ts';
import { refuseUnmarked } from '../../upkeep/backup.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson } from '../output.ts';
import { type CommonOptions, withStore } from '../store.ts';

export default async function importCommand(file: string, options: CommonOptions): Promise<number> {
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new InputError(`${file} is no plain file, and an import reads it twice. Save the export as a file first.`);
  const imported = await (isSqliteFile(file) ? importBackup : importExport)(file, options);
  if (options.json) printJson({ imported });
  else
    print(
      imported > 0
        ? `Imported ${counted(imported, 'event')}.`
        : 'The store already holds every event. Nothing changed.',
    );
  return EXIT.ok;
}

async function importExport(file: string, options: CommonOptions): Promise<number> {
  refuseProblems(await verifyExport(file), file);
  async function* batches() {
    for await (const batch of readExport(file).rows) yield batch.filter(({ type }) => type !== MANIFEST);
  }
  return withStore(options, true, (store) => store.insert(batches()));
}

const importBackup = (file: string, options: CommonOptions): Promise<number> =>
  withStore({ store: file }, false, async (backup) => {
    const streams = await backup.streams('');
    refuseProblems(await verify(() => recordingOf(backup, streams), {}), file);
    await refuseUnmarked(backup, streams, file);
    return withStore(options, true, (store) => store.insert(recordingOf(backup, streams).rows));
  });

function refuseProblems({ problems: [problem] }: Verified, file: string): void {
  if (!problem) return;
  throw new InputError(
    `Nothing was imported: in ${problem.stream}, event ${problem.seq}, ${problem.message}. "interlock verify ${file}" lists every problem.`,
  );
}
