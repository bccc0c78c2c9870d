import { number, visible } from '../../reports/text.ts';
import type { WaitingDocument } from '../inbox/inbox.ts';
import { boot, useDocument } from './documents.ts';
import { useTitleCount } from './place.ts';
import { linkTo, type PageRoute } from './route.ts';

/** The top of every screen. A route with no `view` belongs to the last of these. */
const SECTIONS = [
  { view: 'inbox', label: 'Approvals', shown: boot.live },
  { view: 'activity', label: 'Activity', shown: boot.live },
  { view: 'runs', label: boot.live ? 'Conversations' : 'Runs', shown: !boot.documents },
];

export function Bar({ route, error }: { route: PageRoute; error?: string }) {
  const { run, episode } = route;
  const waiting = useDocument<WaitingDocument>(boot.live ? 'waiting' : undefined, {}, true).data?.count ?? 0;
  useTitleCount(waiting);
  return (
    <header class="bar">
      <strong>Interlock</strong>
      <nav aria-label="Sections">
        {SECTIONS.filter(({ shown }) => shown).map(({ view, label }) => (
          <a key={view} href={linkTo({ view })} aria-current={view === (route.view ?? 'runs') && 'page'}>
            {label}
            {view === 'inbox' && waiting > 0 && <span class="badge waits waiting">{number(waiting)}</span>}
          </a>
        ))}
        {run && episode && <a href={linkTo({ run })}>‹ Back to the run</a>}
      </nav>
      {boot.documents && <span class="soft">Exported page</span>}
      {error && (
        <p role="alert" class="notice">
          {visible(error)}
        </p>
      )}
    </header>
  );
}
