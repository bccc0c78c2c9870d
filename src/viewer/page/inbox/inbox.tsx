import { useEffect, useLayoutEffect } from 'preact/hooks';
import { visible } from '../../../reports/text.ts';
import type { InboxDocument } from '../../inbox/inbox.ts';
import { Wait } from '../parts.tsx';
import { useKeptScroll, useTitle } from '../place.ts';
import { goTo, linkTo, replaceRoute } from '../route.ts';
import { READERS_ZONE } from '../time.tsx';
import { ConnectorSwitch } from './connectors.tsx';
import { type Decide, post, useLive } from './live.ts';
import { Queue, useQueue } from './queue.tsx';
import { Request } from './request.tsx';
import { Damage, Stalled } from './row.tsx';

/** As in inbox.css. A narrower window shows the list or one request, and not both. */
const hasTwoPanes = () => matchMedia('(min-width: 900px)').matches;

const KEYS = { 'j k': 'move', n: 'next', 'g ↵': 'grant', 'r ↵': 'reject', e: 'edit', x: 'select' };

/** The address says which request is open, and only the person changes that. */
export function Inbox({ id }: { id?: string }) {
  const { data, isCurrent, error, reload } = useLive<InboxDocument>('inbox', { id, zone: READERS_ZONE });
  const listed = useQueue(data?.rows ?? []);
  // Coming back to the list moves what has finished out of the way.
  useLayoutEffect(() => {
    if (!id && data) listed.clear();
  }, [id]);
  const first = (listed.queue.find(({ status }) => status.waits) ?? listed.queue.find(({ isOpen }) => isOpen))?.id;
  useEffect(() => {
    if (!id && first && hasTwoPanes()) replaceRoute({ view: 'inbox', id: first });
  }, [id, first]);
  useTitle('Approvals');
  useKeptScroll(`inbox ${id} ${!!data}`);
  if (!data) return <Wait error={error} />;

  const decide: Decide = async (choice) => {
    const answer = await post(choice);
    reload();
    if ('id' in answer) goTo({ view: 'inbox', id: answer.id });
    return answer;
  };
  const isLoaded = data.asked === id;
  const request = isLoaded ? data.request : undefined;
  return (
    <main class={`inbox panes ${id ? 'opened' : ''}`}>
      <section class="column" aria-label="List">
        <Queue {...listed} openId={request?.id ?? id} decide={decide} />
        <Damage messages={data.damaged} />
        {data.connectors.length > 0 && (
          <section class="connectors" aria-label="Connectors">
            <h2>
              Connectors <span>Writes</span>
            </h2>
            <ul>
              {data.connectors.map((connector) => (
                <ConnectorSwitch key={connector.conversation} connector={connector} decide={decide} />
              ))}
            </ul>
          </section>
        )}
        <p class="keys soft">
          {Object.entries(KEYS).map(([keys, does]) => (
            <span key={keys}>
              <kbd>{keys}</kbd> {does}
            </span>
          ))}
        </p>
      </section>
      <Stalled error={error} />
      {request ? (
        <Request key={request.id} request={request} by={data.by} isCurrent={isCurrent} decide={decide} />
      ) : (
        <p class="empty request">
          {!id && 'Choose a request to see it here.'}
          {id && !isLoaded && 'Loading…'}
          {id && isLoaded && (
            <>
              This store has no request {visible(id)}. <a href={linkTo({ view: 'inbox' })}>See all requests</a>
            </>
          )}
        </p>
      )}
    </main>
  );
}
