import { davRequest, getBasicAuthHeaders } from 'tsdav';
import { z } from 'zod';
import type { CaldavOptions } from './options.ts';

const NAMESPACES = {
  'xmlns:d': 'DAV:',
  'xmlns:c': 'urn:ietf:params:xml:ns:caldav',
  'xmlns:cs': 'http://calendarserver.org/ns/',
};

/** The XML parser turns text that looks like a number or a boolean into one, and an empty element into `{}`. */
const text = z
  .union([z.string(), z.number(), z.boolean(), z.object({ _cdata: z.string() }).transform(({ _cdata }) => _cdata)])
  .transform(String)
  .optional()
  .catch(undefined);
const link = z.object({ href: text }).optional().catch(undefined);
const children = z.record(z.string(), z.unknown()).optional().catch(undefined);

const properties = z.object({
  getctag: text,
  syncToken: text,
  getetag: text,
  displayname: text,
  calendarData: text,
  currentUserPrincipal: link,
  calendarHomeSet: link,
  resourcetype: children,
  currentUserPrivilegeSet: children,
});

type QueryRoot = 'd:propfind' | 'c:calendar-query' | 'd:sync-collection';

export const propertyRequest = (...names: string[]) => ({
  'd:prop': Object.fromEntries(names.map((name) => [name, {}])),
});

export type CaldavServer = ReturnType<typeof serverAt>;

/** The one place that knows the password. No message quotes the body of a reply, which might echo it. */
export function serverAt({ url, username, passwordEnv, timeoutMs }: CaldavOptions, password: string) {
  const { origin } = new URL(url);
  const login = getBasicAuthHeaders({ username, password });

  async function send(target: URL, init: RequestInit): Promise<Response> {
    if (target.origin !== origin) {
      throw new Error(`The calendar is said to be at ${target.origin}. If you trust that server, put it in url.`);
    }
    // A compressing proxy would alter ETags.
    const headers = new Headers({ ...login, 'accept-encoding': 'identity' });
    for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(target, { ...init, headers, signal, redirect: 'manual' });
      const body = await response.text();
      return new Response(body || null, { status: response.status, headers: response.headers });
    } catch {
      const how = signal.aborted ? `within ${timeoutMs} ms` : 'at all, or the connection broke';
      throw new Error(`The calendar server at ${origin} did not answer ${how}.`);
    }
  }

  function refused(status = 0): string {
    const advice =
      status === 401 || status === 403
        ? ` Check the username, the password in ${passwordEnv} and the account's rights.`
        : status === 404 || status < 400
          ? ' Check that url is the final address of a CalDAV calendar.'
          : '';
    return `The calendar server at ${origin} answered with HTTP ${status}.${advice}`;
  }

  /**
   * A read-only request. It throws unless the answer is complete, so that an error never looks like an empty calendar.
   */
  async function query(target: URL, root: QueryRoot, depth: '0' | '1', body: object) {
    const replies = await davRequest({
      url: target.href,
      init: {
        method: root === 'd:propfind' ? 'PROPFIND' : 'REPORT',
        headers: { depth },
        body: { [root]: { _attributes: NAMESPACES, ...body } },
      },
      fetch: (_, init = {}) => send(target, init),
    });
    return replies.flatMap(({ ok, status, raw, href, props }) => {
      // In a list of changes, 404 marks a resource that was deleted.
      const deleted = root === 'd:sync-collection' && status === 404;
      if (!(ok || deleted) || !raw?.multistatus) throw new Error(refused(status));
      return href ? [{ url: new URL(href, target), ...properties.parse(props) }] : [];
    });
  }

  return { send, refused, query };
}
