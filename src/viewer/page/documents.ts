import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../events/errors.ts';
import { addressOf } from '../address.ts';
import type { BootData } from '../html.ts';

export const boot: BootData = JSON.parse(document.getElementById('boot')?.textContent ?? '{}');

const POLL_MS = 1000;
const token = new URLSearchParams(location.search).get('token') ?? '';

/** Returns undefined if the server has nothing new. */
export async function request<T>(address: string, init?: RequestInit): Promise<T | undefined> {
  const response = await fetch(`api/${address}&token=${encodeURIComponent(token)}`, init).catch(() => {
    throw new Error(
      'The viewer does not answer. If it has stopped, start "interlock view" again and open the new address.',
    );
  });
  if (response.status === 204) return undefined;
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** Charts are cached, since they never change and are needed again at almost every move of the cursor. */
const charts: Record<string, unknown> = {};

/** These documents are lists, or parts of one. Their last copy is shown until a new one comes, so the list keeps its place. */
const LIST_PARTS = ['summary', 'closure', 'conversations'];
const lastCopies = new Map<string, unknown>();

type Loaded<T> = { data?: T; error?: string };

/**
 * Asks again every second while a document says that it is `growing`, or with `watch` always. The rest of one that
 * `isPartial` is asked for at once. With no `name`, it asks for nothing.
 */
export function useDocument<T extends object>(
  name: string | undefined,
  fields: Record<string, string | undefined> = {},
  watch = false,
): Loaded<T> {
  const address = addressOf(name ?? '', fields);
  const [loaded, setLoaded] = useState<Loaded<T> & { address?: string }>({});

  useEffect(() => {
    if (!name || boot.documents || address in charts) return;
    const unmounted = new AbortController();
    const { signal } = unmounted;
    (async () => {
      let data: (T & { seq?: number; growing?: boolean; isPartial?: boolean }) | undefined;
      let error: string | undefined;
      do {
        const [began, before, errorBefore] = [performance.now(), data, error];
        try {
          data = (await request<T>(`${address}&after=${data?.seq ?? 0}`, { signal })) ?? data;
          error = undefined;
        } catch (thrown) {
          error = messageOf(thrown);
        }
        if (name === 'chart' && data) charts[address] = data;
        if (LIST_PARTS.includes(name) && data) lastCopies.set(address, data);
        if (signal.aborted) return;
        if (data !== before || error !== errorBefore) setLoaded({ address, data, error });
        // A large run is asked for less often, so that watching it does not slow it.
        const pauseMs = data?.isPartial && !error ? 0 : Math.max(POLL_MS, 3 * (performance.now() - began));
        await new Promise((resolve) => setTimeout(resolve, pauseMs));
      } while (!signal.aborted && (watch || data?.growing || error));
    })();
    return () => unmounted.abort();
  }, [address, watch]);

  if (!name) return {};
  // These hold what the server answers at this address.
  const data = (boot.documents ?? charts)[address] as T | undefined;
  if (data) return { data };
  if (boot.documents) return { error: `That is not in this page. ${boot.leftOut ?? ''}` };
  return loaded.address === address ? loaded : { data: lastCopies.get(address) as T | undefined };
}
