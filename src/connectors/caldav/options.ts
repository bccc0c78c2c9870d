import { z } from 'zod';
import { isZone } from '../../guard/zone.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Passes what is no address at all, which has been reported already. */
const wherever = (test: (url: URL) => boolean) => (url: string) => !URL.canParse(url) || test(new URL(url));

export const caldavOptions = z.strictObject({
  /** The calendar's own address. With `calendar`, that of the server or the account. */
  url: z
    .url({ protocol: /^https?$/, error: 'expected an address, like https://dav.example.com/dana/work/' })
    .refine(
      wherever(({ username, password, search, hash }) => !(username || password || search || hash)),
      'must hold no user, password, query or fragment. Use username and passwordEnv',
    )
    .refine(
      wherever(({ protocol, hostname }) => protocol !== 'http:' || LOOPBACK.test(hostname)),
      'would send the password unencrypted. Use https, which only this computer may go without',
    ),
  username: z.string().regex(/^[^:]+$/, 'expected a user name without a colon'),
  passwordEnv: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'expected the name of an environment variable in capitals, not the password itself'),
  /** The name of one of the account's calendars. */
  calendar: z.string().min(1).optional(),
  /** Results are shown in it, and all-day and floating events are read in it. The default is this computer's. */
  timezone: z.string().refine(isZone, 'expected a zone name, like Europe/Berlin or UTC').optional(),
  /** The user's own address. Servers invite the attendees of an event that has one. */
  organizer: z.email().toLowerCase().optional(),
  /** Bounds each request. */
  timeoutMs: z.int().positive().max(600_000).default(15_000),
});

export type CaldavOptions = z.output<typeof caldavOptions>;
