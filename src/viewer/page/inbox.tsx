import { useRef, useState } from 'preact/hooks';
import { visible } from '../../reports/text.ts';
import type { InboxItem, Inbox as InboxView } from '../inbox.ts';
import { Decision, STATES, timeLeft } from './decision.tsx';
import { useDocument } from './documents.ts';
import { usePage, Wait } from './parts.tsx';
import { useTitle } from './place.ts';

/**
 * Nothing may move just before a click. So new items are added at the end, finished ones keep their line, and only the
 * person changes which item is open.
 */
export function Inbox() {
  const { data, error } = useDocument<InboxView>('inbox', {}, true);
  const seen = useRef(new Map<string, InboxItem>()).current;
  const [chosen, choose] = useState<{ id?: string }>({});
  for (const item of data?.items ?? []) seen.set(item.id, item);
  const open = new Set(data?.items.map(({ id }) => id));
  const items = [...seen.values()].map((item) => (open.has(item.id) ? item : { ...item, state: 'gone' }));
  const [shown, pager] = usePage('requests', items, 100);
  useTitle('Approvals');
  if (!data) return <Wait error={error} />;

  const item = items.find(({ id }) => id === chosen.id) ?? items[0];
  const clear = () => {
    for (const id of seen.keys()) if (!open.has(id)) seen.delete(id);
    choose({ ...chosen });
  };
  return (
    <main class="inbox panes">
      <section class="column" aria-label="Waiting">
        <div class="heading">
          <h1>Approvals</h1>
          <button type="button" disabled={items.length === open.size} onClick={clear}>
            Clear finished
          </button>
        </div>
        <div class="queue">
          {shown.map(({ id, tool, conversation, state, expiresAt }) => (
            <button key={id} type="button" aria-pressed={id === item?.id} onClick={() => choose({ id })}>
              <b>{visible(tool)}</b>
              <span class={state}>{STATES[state]}</span>
              <span class="soft">{visible(conversation)}</span>
              <span class="soft">{state !== 'gone' && expiresAt && timeLeft(expiresAt)}</span>
            </button>
          ))}
        </div>
        {pager}
        {error && (
          <p class="notice" role="alert">
            {visible(error)}
          </p>
        )}
        {data.damaged.map(({ conversation, message }) => (
          <p key={conversation} class="notice">
            A damaged conversation is left out. {visible(message)}
          </p>
        ))}
      </section>
      {item ? (
        <Decision key={item.id} item={item} by={data.by} />
      ) : (
        <p class="empty">Nothing waits for you. Requests appear here as they arrive.</p>
      )}
    </main>
  );
}
