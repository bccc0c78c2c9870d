import { z } from 'zod';
import { isZone } from '../../guard/zone.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Applies `test` to a URL. Text that is not a URL passes, since `z.url` has already reported it. */
const ifUrl = (test: (url: URL) => boolean) => (url: string) => !URL.canParse(url) || test(new URL(url));

export const caldavOptions = z.strictObject({
  /** The calendar's own address, or that of the server or of the account. */
  url: z
    .url({ protocol: /^https?$/, error: 'expected an address, like https://dav.example.com/dana/work/' })
    .refine(
      ifUrl(({ username, password, search, hash }) => !(username || password || search || hash)),
      'must hold no user, password, query or fragment. Use username and passwordEnv',
    )
    .refine(
      ifUrl(({ protocol, hostname }) => protocol !== 'http:' || LOOPBACK.test(hostname)),
      'would send the password unencrypted. Use https, which only this computer may go without',
    ),
  username: z.string().regex(/^[^:]+$/, 'expected a user name without a colon'),
  passwordEnv: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'expected the name of an environment variable in capitals, not the password itself'),
  /** The name or path of one of the account's calendars. By default it is the one at `url`, or the account's default. */
  calendar: z.string().min(1).optional(),
  /** Further calendars of the account, whose events are listed and count as busy. They are never written to. */
  busyCalendars: z.array(z.string().min(1)).default([]),
  /** Results are shown in it, and all-day and floating events are read in it. The default is this computer's. */
  timezone: z.string().refine(isZone, 'expected a zone name, like Europe/Berlin or UTC').optional(),
  /** The user's own mail address. By default the server is asked for it. */
  organizer: z.email().toLowerCase().optional(),
  /** The time limit of each request. */
  timeoutMs: z.int().positive().max(600_000).default(15_000),
});

export type CaldavOptions = z.output<typeof caldavOptions>;
