import { resolve } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import { backUp } from '../../upkeep/backup.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { type CommonOptions, onlyStore, shownLocation, withStore } from '../store.ts';

export default async function backupCommand(file: string, given: CommonOptions): Promise<number> {
  if (/^\s*$|\s$|^:memory:$|^-$|:\/\//.test(file))
    throw new InputError('A backup is a SQLite file. Give its path, such as backup.db.');
  const options = onlyStore(given);
  const result = await withStore(options, false, (store) => backUp(store, resolve(file), Date.now()));
  const { ok, streams, events, problems } = result;
  const store = shownLocation(options);
  if (options.json) printJson({ ...result, file: ok ? file : undefined });
  else if (!ok) {
    print(
      ...problems.map(({ stream, seq, message }) => visible(`${stream}, event ${seq}: ${message}`)),
      visible(`No backup was made, since ${store} does not pass verify. "interlock export" saves what is sound.`),
    );
  } else if (events === 0) print(visible(`The backup ${file} is empty, since ${store} holds no events.`));
  else {
    print(
      visible(
        `Copied ${counted(events, 'event')} in ${counted(streams, 'stream')} from ${store} to ${file}, and verified them.`,
      ),
      'Once it is restored, open approvals are void. Gates stay shut until "interlock connector enable", and allow rules until "interlock rules set".',
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}
