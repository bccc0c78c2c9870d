import { counted, number } from '../reports/text.ts';
import { addressOf } from './address.ts';
import { pageOf } from './html.ts';
import type { Library, ViewTarget } from './library.ts';
import { MOST_EVENTS_WHOLE, PAGE_EVENTS, pageHolding } from './long/pages.ts';

const MAX_EPISODES = 500;
const MAX_CHARS = 20_000_000;

/**
 * A page with one run or conversation, and nothing else of the store. It lists every episode. If the events of all of
 * them do not fit, those of failures are kept first. Of a long conversation, the newest pages are.
 */
export async function offlinePage(library: Library, start: ViewTarget): Promise<{ html: string; leftOut?: string }> {
  const documents: Record<string, unknown> = {};
  let chars = 0;
  const keep = (address: string, document: unknown) => {
    if (!(address in documents)) chars += JSON.stringify(document).length;
    documents[address] = document;
  };
  const keepEpisode = async (place: ViewTarget & { page?: string }) => {
    const view = await library.episode(place);
    keep(addressOf('episode', place), { ...view, growing: false });
    for (const { id } of view.charts) keep(addressOf('chart', { id }), { svg: await library.drawings.svg(id) });
    return view;
  };

  const { run } = start;
  let leftOut: string | undefined;
  keep(addressOf('index'), { start, runs: [], trends: [] });
  if (run === undefined) {
    const { length } = await keepEpisode(start);
    let page = length > MOST_EVENTS_WHOLE ? pageHolding(length) : 0;
    while (page > 0 && chars <= MAX_CHARS) await keepEpisode({ ...start, page: String(page--) });
    if (page > 0) leftOut = `This page leaves out the first ${number(page * PAGE_EVENTS)} of ${number(length)} events.`;
  } else {
    const view = await library.run(run);
    documents[addressOf('run', { run })] = { ...view, growing: false };
    let kept = 0;
    for (const { id } of view.episodes.slice(0, MAX_EPISODES)) {
      if (chars > MAX_CHARS) break;
      await keepEpisode({ run, episode: id });
      kept++;
    }
    const rest = view.episodes.slice(kept);
    const bad = rest.filter(({ why }) => why !== undefined).length;
    if (rest.length > 0)
      leftOut = `This page lists all ${number(view.episodes.length)} episodes and can open the first ${number(kept)}, failures first. It leaves out the events of ${counted(rest.length, 'episode')}, of which ${number(bad)} failed or errored.`;
  }
  return { html: (await pageOf({ documents, leftOut })).html, leftOut };
}
