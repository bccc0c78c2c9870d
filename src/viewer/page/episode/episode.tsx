import { useLayoutEffect, useRef } from 'preact/hooks';
import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import { pageHolding } from '../../long/pages.ts';
import { useDocument } from '../documents.ts';
import { useKeys } from '../keys.ts';
import { Wait } from '../parts.tsx';
import { useKeptScroll, useTitle } from '../place.ts';
import { goTo, type PageRoute, replaceRoute } from '../route.ts';
import { Commands } from './commands.tsx';
import { type Cursor, rowAt, targetOf, useCursor } from './cursor.ts';
import { ThisEvent } from './event.tsx';
import { Machines } from './machines.tsx';
import { Scope } from './scope.tsx';
import { Timeline } from './timeline.tsx';
import { Tokens } from './tokens.tsx';
import { Toolbar } from './toolbar.tsx';
import { Transcript } from './transcript.tsx';
import { Verdict } from './verdict.tsx';
import { World } from './world.tsx';

/** An episode of a run, or a conversation. */
export function Episode({ route }: { route: PageRoute }) {
  const { run, episode, conversation } = route;
  const { data, error } = useDocument<EpisodeView>('episode', { run, episode, conversation });
  useTitle(visible(episode ?? conversation ?? ''));
  useKeys((key) => {
    if (key === 'Escape') goTo(run ? { run } : { view: 'runs' });
    return key === 'Escape';
  });
  return data ? <Opened route={route} newest={data} error={error} /> : <Wait error={error} />;
}

/** `newest` holds every event, unless this is a long conversation. Then an earlier event is on a page of its own. */
function Opened({ route, newest, error }: { route: PageRoute; newest: EpisodeView; error?: string }) {
  const cursor = useCursor(route, newest);
  const { at, move } = cursor;
  const isEarlier = at < (newest.frames[0]?.seq ?? Number.POSITIVE_INFINITY);
  const page = String(pageHolding(at));
  const earlier = useDocument<EpisodeView>(isEarlier ? 'episode' : undefined, {
    conversation: route.conversation,
    page,
  });
  const view = earlier.data ?? newest;
  const isRead = route.as === 'conversation';
  const show = (as: string | undefined, seq = at) => replaceRoute({ ...route, as, at: String(seq) });
  const inspect = (seq: number) => (isRead ? show(undefined, seq) : move(seq));
  const switchTo = (read: boolean) => show(read ? 'conversation' : undefined);
  useKeptScroll(`${route.run} ${route.episode} ${route.conversation} ${isRead}`);
  useKeys((key) => {
    const target = isRead ? undefined : targetOf(key, at, view.rows, newest);
    if (target !== undefined) move(target);
    if (key === 'c') switchTo(!isRead);
    return target !== undefined || key === 'c';
  });
  return (
    <main class={isRead ? 'episode' : 'episode panes'}>
      <Verdict route={route} view={newest} error={error ?? earlier.error} inspect={inspect} />
      <Toolbar view={newest} cursor={cursor} isRead={isRead} switchTo={switchTo} />
      {isRead ? (
        <Transcript view={view} length={newest.length} move={move} inspect={inspect} />
      ) : (
        <Panels view={view} length={newest.length} cursor={cursor} />
      )}
    </main>
  );
}

function Panels({ view, length, cursor }: { view: EpisodeView; length: number; cursor: Cursor }) {
  const { at } = cursor;
  const { rows, events, world, frames, illegal } = view;
  const from = rows[rowAt(rows, at)]?.from ?? at;
  const event = events.find(({ seq }) => seq === at);
  const hasStates = frames.some(({ seq }) => seq === at) || (illegal !== undefined && at >= illegal.seq);
  const scope = hasStates ? view.scopes.findLast((each) => each.from <= at) : undefined;
  const ownScope = scope && scope.from >= from ? scope : undefined;
  const tool = ownScope?.tool ?? rows.findLast((row) => row.call && row.from <= at)?.call?.tool;
  const details = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => details.current?.scrollTo(0, 0), [at]);
  return (
    <div class="panels">
      <Timeline view={view} length={length} cursor={cursor} />
      <div class="beside">
        <div class="details" ref={details}>
          {event ? <ThisEvent event={event} view={view} hasScope={scope?.from === at} /> : <Wait />}
          {scope && <Scope scope={scope} view={view} at={at} />}
          {world && <World world={world} at={at} from={from} tool={tool} scope={ownScope} />}
          {!!view.rounds?.length && <Tokens rounds={view.rounds} agent={view.agent} cursor={cursor} />}
          <Commands commands={view.commands} at={at} />
        </div>
        {hasStates ? <Machines view={view} at={at} from={from} /> : <StillFolding view={view} at={at} />}
      </div>
    </div>
  );
}

const StillFolding = ({ view: { reached = 0 }, at }: { view: EpisodeView; at: number }) => (
  <div class="machines">
    <p class="empty" role="status">
      The states at this event are being worked out from the start of the log. That is needed only once.
      <progress value={reached} max={at} aria-label="Events folded" />
    </p>
  </div>
);
