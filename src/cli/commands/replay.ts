import { InputError } from '../../../events/errors.ts';
import type { Divergence } from '../../audit/stream-replay.ts';
import { replay } from '../../harness/replay.ts';
import { EXIT } from '../exit.ts';
import { counted, print, printJson, visible } from '../output.ts';
import { withRecording } from '../source.ts';
import type { CommonOptions } from '../store.ts';
import { threadsFor } from '../threads.ts';
import { asRecorded, loadWorld, variantOf, type WorldOptions } from '../worlds.ts';

export default async function replayCommand(name: string, options: CommonOptions & WorldOptions): Promise<number> {
  const world = await loadWorld(options);
  const variant = variantOf(world, options);
  const threads = variant && threadsFor({ jobs: 'replay', variant });
  const result = await withRecording(name, options, (recording) =>
    replay(recording, (recorded) => asRecorded(world, recorded), undefined, threads),
  );
  const { episodes, conversations, events, divergences, erased } = result;
  if (events === 0) throw new InputError(`${name} holds no events. Name a file that "interlock export" wrote.`);
  if (options.json) printJson(result);
  else {
    const what = conversations > 0 ? counted(conversations, 'conversation') : counted(episodes, 'episode');
    const found = divergences.length > 0 ? counted(divergences.length, 'divergence') : 'no divergence';
    print(
      ...divergences.slice(0, 20).flatMap(lines).map(visible),
      `Replayed ${what}, ${counted(events, 'event')}: ${found}.`,
      ...(erased ? [`Content was erased from ${counted(erased, 'stream')}. What it decided was not replayed.`] : []),
    );
  }
  return divergences.length > 0 ? EXIT.failed : EXIT.ok;
}

function lines({ stream, seq, message, recorded, recomputed }: Divergence): string[] {
  const texts = [recorded, recomputed].map((event) =>
    event ? `${event.type} ${JSON.stringify(event.data)} at ${event.at}` : 'nothing',
  );
  if (!recorded && !recomputed) return [`${stream}, event ${seq}: ${message}`];
  // Long events are shown around their first difference.
  const [a = '', b = ''] = texts;
  let firstDifference = 0;
  while (firstDifference < a.length && a[firstDifference] === b[firstDifference]) firstDifference++;
  const from = firstDifference > 200 ? firstDifference - 100 : 0;
  const cut = (text: string) =>
    `${from > 0 ? '…' : ''}${text.slice(from, from + 400)}${text.length > from + 400 ? '…' : ''}`;
  return [`${stream}, event ${seq}: ${message}`, `  recorded    ${cut(a)}`, `  recomputed  ${cut(b)}`, ''];
}
