import { visible } from '../../reports/text.ts';
import { boot } from './documents.ts';
import { linkTo, type PageRoute } from './route.ts';

/** The top of every screen. A route with no `view` belongs to the last of these. */
const SECTIONS = [
  { view: 'inbox', label: 'Approvals', shown: boot.live },
  { view: 'runs', label: boot.live ? 'Conversations' : 'Runs', shown: !boot.documents },
];

export function Bar({ route, error }: { route: PageRoute; error?: string }) {
  const { run, episode } = route;
  return (
    <header class="bar">
      <strong>Interlock</strong>
      <nav aria-label="Sections">
        {SECTIONS.filter(({ shown }) => shown).map(({ view, label }) => (
          <a key={view} href={linkTo({ view })} aria-current={view === (route.view ?? 'runs') && 'page'}>
            {label}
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
