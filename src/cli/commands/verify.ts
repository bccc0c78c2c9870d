import { existsSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import { recordingOf } from '../../../events/recording.ts';
import { isSqliteFile } from '../../../events/stores/sqlite-file.ts';
import { type Verified, verify, verifyExport } from '../../audit/verify.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { type CommonOptions, withStore } from '../store.ts';
import { threadsFor } from '../threads.ts';

const EMPTY_STORE =
  'The store is empty: it holds no events, so nothing was checked. To copy a store that is in use, run "interlock backup".';

export default async function verifyCommand(
  file: string | undefined,
  options: CommonOptions & { head?: string },
): Promise<number> {
  const { head } = options;
  if (file !== undefined && !existsSync(file))
    throw new InputError(`There is no file ${file}. Name an export, or give no argument to check the whole store.`);
  const threads = threadsFor({ jobs: 'verify', head });
  const result =
    file !== undefined && !isSqliteFile(file)
      ? await verifyExport(file, head, threads)
      : await withStore({ store: file ?? options.store }, false, async (store) => {
          const streams = await store.streams('');
          return verify(() => recordingOf(store, streams), { head, threads });
        });
  const { ok, streams, events, problems, moreProblems, erased } = result;
  if (ok && events === 0) {
    if (options.json) printJson({ ...result, ok: false, empty: true });
    else print(EMPTY_STORE);
    return EXIT.failed;
  }
  if (options.json) printJson(result);
  else {
    const found = ok
      ? 'chains, schemas, transitions and safety rules all hold'
      : counted(problems.length + moreProblems, 'problem');
    print(
      ...problems.map(({ stream, seq, message }) => visible(`${stream}, event ${seq}: ${message}`)),
      `Checked ${counted(events, 'event')} in ${counted(streams, 'stream')}: ${found}.`,
      ...(erased ? [erasedText(erased)] : []),
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}

function erasedText({ events, removedRuns, head }: NonNullable<Verified['erased']>): string {
  const ofHead = head ? ' The head that you gave is where a stream ended before that.' : '';
  return `Content was erased: ${counted(events, 'event')} rewritten, and ${counted(removedRuns, 'run')} removed.${ofHead}`;
}
