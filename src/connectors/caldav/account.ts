import { SystemZone } from 'luxon';
import { clip } from '../../../events/text.ts';
import type { CaldavOptions } from './options.ts';
import { mailAddressIn, type User } from './people.ts';
import { type CaldavServer, folder, type Properties, RefusedError } from './server.ts';

/** What the server says of the account (RFC 4791 and 6638). */
export type Account = {
  /** The calendar that the tools write to. */
  calendar: URL;
  busyCalendars: { name: string; url: URL }[];
  user: User;
  /** Where other people's busy times are asked for. */
  outbox?: URL;
};

export async function findAccount(server: CaldavServer, options: CaldavOptions): Promise<Account> {
  const start = await entryPoint(server, folder(new URL(options.url)));
  // A server may hide the account and still serve the calendar.
  const ifShown = (url: URL | undefined, ...names: string[]) =>
    url &&
    server.propertiesOf(url, ...names).catch((error) => {
      if (error instanceof RefusedError && [403, 404, 405].includes(error.status)) return undefined;
      throw error;
    });
  const principalAt = (url?: URL) =>
    ifShown(url, 'c:calendar-home-set', 'c:calendar-user-address-set', 'c:schedule-inbox-URL', 'c:schedule-outbox-URL');
  const login = await principalAt(linkIn(start, 'currentUserPrincipal'));

  const isGiven = options.calendar === undefined && !!start.resourcetype?.calendar;
  const home = linkIn(login, 'calendarHomeSet') ?? start.url;
  const calendars = isGiven && options.busyCalendars.length === 0 ? [] : await calendarsIn(server, home);
  const usual = async () => {
    const inbox = await ifShown(linkIn(login, 'scheduleInboxURL'), 'c:schedule-default-calendar-URL');
    return theDefault(calendars, linkIn(inbox, 'scheduleDefaultCalendarURL'));
  };
  const chosen = isGiven ? start : options.calendar ? named(calendars, options.calendar) : await usual();
  const calendar = folder(chosen.url);

  // A server schedules on behalf of a calendar's owner, who may have shared it with this login.
  const ownerUrl = linkIn(chosen, 'owner');
  const owner = !ownerUrl || ownerUrl.href === login?.url.href ? login : await principalAt(ownerUrl);
  const uris = owner?.calendarUserAddressSet ?? [];
  return {
    calendar,
    busyCalendars: [...new Set(options.busyCalendars)]
      .map((name) => ({ name, url: folder(named(calendars, name).url) }))
      .filter(({ url }) => url.href !== calendar.href),
    outbox: linkIn(owner, 'scheduleOutboxURL'),
    user: {
      zone: options.timezone ?? SystemZone.instance.name,
      username: options.username,
      address: options.organizer ?? uris.map(mailAddressIn).find(Boolean),
      namesOnServer: uris.map((uri) => mailAddressIn(uri) ?? uri),
      serverSchedules:
        (await server.featuresOf(calendar))?.includes('calendar-auto-schedule') ?? !!owner?.scheduleInboxURL,
    },
  };
}

/** The properties of `url`. If it is a bare host that does not speak WebDAV there, those of its CalDAV service (RFC 6764). */
async function entryPoint(server: CaldavServer, url: URL): Promise<Properties> {
  const read = (at: URL) => server.propertiesOf(at, 'd:resourcetype', 'd:current-user-principal', 'd:owner');
  try {
    return await read(url);
  } catch (error) {
    if (url.pathname !== '/' || !(error instanceof RefusedError) || error.status === 401) throw error;
    const { headers } = await server.send(new URL('/.well-known/caldav', url), { method: 'GET' });
    const service = URL.parse(headers.get('location') ?? '/', url.href);
    if (service?.origin !== url.origin || service.pathname === '/') throw error;
    return read(folder(service));
  }
}

type Link = {
  [Name in keyof Properties]-?: Properties[Name] extends string[] | undefined ? Name : never;
}[keyof Properties];

function linkIn(properties: Properties | undefined, name: Link): URL | undefined {
  const href = properties?.[name]?.[0];
  return href ? folder(new URL(href, properties.url)) : undefined;
}

/** The calendars that can hold events. Lists of tasks are calendars too. */
async function calendarsIn(server: CaldavServer, home: URL): Promise<Properties[]> {
  const names = ['d:resourcetype', 'd:displayname', 'd:owner', 'c:supported-calendar-component-set'];
  return (await server.childrenOf(home, ...names)).filter(
    ({ resourcetype, supportedCalendarComponentSet: kinds }) =>
      resourcetype?.calendar && (!kinds || JSON.stringify(kinds).includes('VEVENT')),
  );
}

/** The calendar that receives the account's invitations, or else its only one. */
function theDefault(calendars: Properties[], usual?: URL): Properties {
  const found = calendars.length === 1 ? calendars[0] : calendars.find(({ url }) => folder(url).href === usual?.href);
  if (found) return found;
  throw new Error(
    `url is not a calendar, and the account has no default one. Put a name in calendar, or a calendar's own address in url. ${choices(calendars)}`,
  );
}

function named(calendars: Properties[], name: string): Properties {
  const [only, other] = calendars.filter(({ displayname, url }) => displayname === name || url.pathname === name);
  if (only && !other) return only;
  throw new Error(`There is no single calendar called "${name}". Give one's name or path. ${choices(calendars)}`);
}

const choices = (calendars: Properties[]) =>
  `There are: ${clip(calendars.map(({ displayname, url }) => `"${displayname}" at ${url.pathname}`).join(', '), 1000) || 'none'}.`;
