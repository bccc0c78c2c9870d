import { existsSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import { recordingOf } from '../../../events/recording.ts';
import { verify, verifyExport } from '../../audit/verify.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { type CommonOptions, withStore } from '../store.ts';

export default async function verifyCommand(
  file: string | undefined,
  options: CommonOptions & { head?: string },
): Promise<number> {
  const { head } = options;
  if (file !== undefined && !existsSync(file))
    throw new InputError(`There is no file ${file}. Name an export, or give no argument to check the whole store.`);
  const result =
    file !== undefined
      ? await verifyExport(file, head)
      : await withStore(options, false, async (store) => {
          const streams = await store.streams('');
          return verify(() => recordingOf(store, streams), { head });
        });
  const { ok, streams, events, problems, moreProblems } = result;
  if (options.json) printJson(result);
  else {
    const found = ok
      ? 'chains, schemas, transitions and safety rules all hold'
      : counted(problems.length + moreProblems, 'problem');
    print(
      ...problems.map(({ stream, seq, message }) => visible(`${stream}, event ${seq}: ${message}`)),
      `Checked ${counted(events, 'event')} in ${counted(streams, 'stream')}: ${found}.`,
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}
