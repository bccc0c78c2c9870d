import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import { recordingOf } from '../../../events/recording.ts';
import { isSqliteFile } from '../../../events/stores/sqlite-file.ts';
import { type Verified, verify, verifyExport } from '../../audit/verify.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, quoted, visible } from '../output.ts';
import { type CommonOptions, live, locationOf, shownLocation, storeExists, withStore } from '../store.ts';
import { threadsFor } from '../threads.ts';

export default async function verifyCommand(
  file: string | undefined,
  options: CommonOptions & { head?: string },
): Promise<number> {
  const { head } = options;
  if (file !== undefined && !existsSync(file))
    throw new InputError(`There is no file ${file}. Name an export, or give no argument to check the whole store.`);
  const source = { store: file ?? options.store };
  const checked = shownLocation(source);
  const notChecked = liveStoreBeside(source);
  const hint = notChecked ? [liveStoreText(notChecked)] : [];
  if (notChecked && !storeExists(source)) throw new InputError(`There is no store at ${checked}. ${hint.join('')}`);
  const threads = threadsFor({ jobs: 'verify', head });
  const result =
    file !== undefined && !isSqliteFile(file)
      ? await verifyExport(file, head, threads)
      : await withStore(source, false, async (store) => {
          const streams = await store.streams('');
          return verify(() => recordingOf(store, streams), { head, threads });
        });
  const { ok, streams, events, problems, moreProblems, erased } = result;
  if (ok && events === 0) {
    if (options.json) printJson({ ...result, ok: false, empty: true, checked, notChecked });
    else print(emptyText(checked), ...hint);
    return EXIT.failed;
  }
  if (options.json) printJson({ ...result, checked, notChecked });
  else {
    const found = ok
      ? 'chains, schemas, transitions and safety rules all hold'
      : counted(problems.length + moreProblems, 'problem');
    print(
      ...problems.map(({ stream, seq, message }) => visible(`${stream}, event ${seq}: ${message}`)),
      `Checked ${counted(events, 'event')} in ${counted(streams, 'stream')} of ${visible(checked)}: ${found}.`,
      ...(erased ? [erasedText(erased)] : []),
      ...hint,
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}

/** The live store, if there is one and the default store of runs is checked instead. */
function liveStoreBeside(source: CommonOptions): string | undefined {
  const other = locationOf(live(source));
  const isSame = resolve(other) === resolve(locationOf(source));
  return !isSame && storeExists(live(source)) ? other : undefined;
}

const liveStoreText = (location: string) =>
  visible(`The store of live work was not checked. To check it, run: interlock verify --store ${quoted(location)}`);

const emptyText = (checked: string) =>
  `Nothing was checked: ${visible(checked)} is empty. To copy a store that is in use, run "interlock backup".`;

function erasedText({ events, removedRuns, head }: NonNullable<Verified['erased']>): string {
  const ofHead = head ? ' The head that you gave is where a stream ended before that.' : '';
  return `Content was erased: ${counted(events, 'event')} rewritten, and ${counted(removedRuns, 'run')} removed.${ofHead}`;
}
