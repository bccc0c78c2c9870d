import './no-eval.ts';
import { render } from 'preact';
import { useMemo } from 'preact/hooks';
import type { LibraryIndex } from '../library.ts';
import { Bar } from './bar.tsx';
import { boot, useDocument } from './documents.ts';
import { Episode } from './episode/episode.tsx';
import { Inbox } from './inbox.tsx';
import { Wait } from './parts.tsx';
import { linkTo, type PageRoute, useRoute } from './route.ts';
import { Comparison } from './runs/comparison.tsx';
import { Run } from './runs/run.tsx';
import { Runs } from './runs/runs.tsx';
import './colours.css';
import './base.css';
import './lists.css';
import './episode/episode.css';
import './episode/panels.css';
import './episode/world.css';
import './episode/transcript.css';
import './runs/runs.css';
import './inbox.css';

function App() {
  const asked = useRoute();
  const { data: index, error } = useDocument<LibraryIndex>('index', {}, true);
  // A new route object resets the cursor. So the route is not rebuilt each time that the index is reloaded.
  const route = useMemo(() => index && withDefaults(asked, index), [asked, !index]);
  if (!index || !route) return <Wait error={error} />;
  return (
    <>
      <Bar route={route} error={error} />
      <Screen route={route} index={index} />
    </>
  );
}

/** A fragment that names no run means the one that the command named, or else the newest. */
function withDefaults(route: PageRoute, { start, runs }: LibraryIndex): PageRoute {
  if ((route.view && !boot.documents) || route.run || route.conversation) return route;
  if (start.conversation) return { ...start, at: route.at, as: route.as };
  if (start.run || route.episode) return { ...route, view: undefined, run: start.run ?? runs[0]?.runId };
  return { view: boot.live ? 'inbox' : 'runs' };
}

function Screen({ route, index }: { route: PageRoute; index: LibraryIndex }) {
  const { view, run, episode, conversation } = route;
  if (view === 'inbox') return <Inbox />;
  if (conversation || (run && episode)) return <Episode key={linkTo({ run, episode, conversation })} route={route} />;
  if (run && route.with) return <Comparison key={linkTo(route)} first={run} second={route.with} />;
  return run ? <Run key={run} run={run} index={index} /> : <Runs index={index} />;
}

render(<App />, document.body);
