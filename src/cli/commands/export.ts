import { exportLines } from '../../../events/export.ts';
import { streamsOf } from '../../../events/recording.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { storeHolding } from '../source.ts';
import { type CommonOptions, withStore } from '../store.ts';

export default async function exportCommand(name: string, options: CommonOptions & { out: string }): Promise<number> {
  return withStore(await storeHolding(name, options), false, async (store) => {
    const streams = await streamsOf(store, name);
    await writeOut(options.out, exportLines(store, streams), 0o600);
    const events = streams.reduce((sum, { version }) => sum + version, 0);
    if (options.json) printJson({ out: options.out, streams: streams.length, events });
    else print(`Wrote ${counted(events, 'event')} of ${counted(streams.length, 'stream')} to ${visible(options.out)}.`);
    return EXIT.ok;
  });
}
