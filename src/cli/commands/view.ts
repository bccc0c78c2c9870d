import { once } from 'node:events';
import { InputError } from '../../../events/errors.ts';
import { readExport } from '../../../events/read-export.ts';
import { streamNamed } from '../../../events/recording.ts';
import { memoryStore } from '../../../events/stores/memory-store.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationName, conversationStream, RUNS } from '../../../events/streams.ts';
import { openApprover } from '../../guard/open-approver.ts';
import { Inbox } from '../../viewer/inbox/inbox.ts';
import { Library, type ViewTarget } from '../../viewer/library.ts';
import { offlinePage } from '../../viewer/offline.ts';
import { serveViewer } from '../../viewer/server.ts';
import { personOf } from '../approver.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { interruptible } from '../interrupt.ts';
import { print, printJson, visible } from '../output.ts';
import { namesExport, storeHolding } from '../source.ts';
import { type CommonOptions, live, storeArgument, withStore } from '../store.ts';
import { gradingOf, loadWorld, type WorldOptions } from '../worlds.ts';

type ViewOptions = CommonOptions &
  WorldOptions & { live?: boolean; out?: string; port?: number; by?: string; origin?: string };

export default async function view(name: string | undefined, given: ViewOptions): Promise<number> {
  const options = given.live
    ? live(given)
    : name === undefined || namesExport(name)
      ? given
      : await storeHolding(name, given);
  const file = name !== undefined && namesExport(name) ? name : undefined;
  if (options.out !== undefined && (options.live || options.port !== undefined))
    throw new InputError('--out writes a page and serves nothing. Leave out --live and --port, or leave out --out.');
  if (options.origin !== undefined && !options.live) throw new InputError('--origin is for the inbox. Add --live.');
  if (file && options.live) throw new InputError('Nothing can be decided in an export. Leave out --live, or the file.');
  await loadWorld(options);

  if (file === undefined) {
    const wanted = name ?? (options.out === undefined ? undefined : 'latest');
    return withStore(options, !!options.live, async (store) =>
      present(store, wanted === undefined ? {} : placeOf((await streamNamed(store, wanted)).stream), options),
    );
  }
  const store = memoryStore();
  await store.insert(readExport(file).rows);
  const [first] = [...(await store.streams(RUNS)), ...(await store.streams(conversationStream('')))];
  if (!first) throw new InputError(`${file} holds no run or conversation. Name a file that "interlock export" wrote.`);
  return present(store, placeOf(first.stream), options, file);
}

/** The token travels with every request, so a tunnel must be encrypted. */
function tunnelOf(origin: string): URL {
  const url = URL.canParse(origin) ? new URL(origin) : undefined;
  if (url?.protocol === 'https:' && url.href === `${url.origin}/` && !url.host.includes('*')) return url;
  throw new InputError('--origin must be https:// and one host, with no path, such as https://inbox.example.com.');
}

const placeOf = (stream: string): ViewTarget =>
  stream.startsWith(RUNS) ? { run: stream.slice(RUNS.length) } : { conversation: conversationName(stream) };

async function present(store: Store, start: ViewTarget, options: ViewOptions, file?: string): Promise<number> {
  const { out, world, port, json } = options;
  // An exported page names no store.
  const location = file || out !== undefined ? undefined : options.store;
  const flags = [...(location ? ['--store', storeArgument(location)] : []), ...(world ? ['--world', world] : [])];
  const library = new Library({ store, start, file, flags, gradingOf: (events) => gradingOf(events, options) });

  // This only loads the run early. Any error comes again, and is reported, when the page asks for the run.
  const prepare = () => void library.prepare().catch(() => {});

  if (out !== undefined) {
    prepare();
    const { html, leftOut } = await offlinePage(library, start);
    // The page holds what an export holds, such as the text of real mail.
    await writeOut(out, html, 0o600);
    if (json) printJson({ out, leftOut });
    else print(`Wrote ${visible(out)}`, ...(leftOut ? [leftOut] : []));
    return EXIT.ok;
  }

  const inbox = options.live ? new Inbox(store, await openApprover({ store }), personOf(options)) : undefined;
  const tunnel = options.origin === undefined ? undefined : tunnelOf(options.origin);
  const { url, tunnelUrl, close } = await serveViewer(library, { port, inbox, tunnel });
  await interruptible((signal) => {
    if (json) printJson({ url, tunnelUrl });
    else
      print(
        url,
        ...(tunnelUrl ? [`Through your tunnel to ${new URL(url).host}: ${tunnelUrl}`] : []),
        `Whoever has this address can ${inbox ? 'read the store and decide approvals' : 'read what it shows'}. Ctrl-C stops.`,
      );
    prepare();
    return once(signal, 'abort');
  });
  close();
  library.close();
  return EXIT.ok;
}
