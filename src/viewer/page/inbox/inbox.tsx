import { useEffect } from 'preact/hooks';
import { visible } from '../../../reports/text.ts';
import type { InboxDocument } from '../../inbox/inbox.ts';
import { Wait } from '../parts.tsx';
import { useKeptScroll, useTitle } from '../place.ts';
import { goTo, linkTo, replaceRoute } from '../route.ts';
import { ConnectorSwitch } from './connectors.tsx';
import { type Decide, post, useLive } from './live.ts';
import { Queue, useQueue } from './queue.tsx';
import { Request } from './request.tsx';
import { Damage } from './row.tsx';

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** As in inbox.css. A narrower window shows the list or one request, and not both. */
const hasTwoPanes = () => matchMedia('(min-width: 900px)').matches;

const KEYS = { 'j k': 'move', n: 'next', 'g ↵': 'grant', 'r ↵': 'reject', e: 'edit', x: 'select' };

/** The address says which request is open, and only the person changes that. */
export function Inbox({ id }: { id?: string }) {
  const { data, isCurrent, error, reload } = useLive<InboxDocument>('inbox', { id, zone });
  const listed = useQueue(data?.rows ?? []);
  const first = listed.queue[0]?.id;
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
  const isLoaded = data.asked === id && !data.isSearching;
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
      {error && (
        <p class="notice alarm stalled" role="alert">
          This page may be out of date. {visible(error)}
        </p>
      )}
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
