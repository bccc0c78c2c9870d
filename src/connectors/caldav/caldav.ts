import { z } from 'zod';
import { InputError } from '../../../events/errors.ts';
import type { Connector } from '../connector-type.ts';
import { caldavOptions } from './options.ts';

/** The calendar tools on a CalDAV server, which is not contacted until one of them runs. */
export async function caldav(given: z.input<typeof caldavOptions>): Promise<Connector> {
  const parsed = caldavOptions.safeParse(given);
  if (!parsed.success) throw new InputError(`caldav was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const password = process.env[parsed.data.passwordEnv];
  if (!password) {
    throw new InputError(`${parsed.data.passwordEnv} is not set. Put the calendar's password in that variable.`);
  }
  const { calendarConnector } = await import('./tools.ts');
  return calendarConnector(parsed.data, password);
}
