import { z } from 'zod';
import { InputError } from '../../../events/errors.ts';
import type { Connector } from '../connector-type.ts';
import { accountOf } from './account.ts';
import { mailOptions } from './options.ts';

/** The mail tools on an IMAP and an SMTP server, which are not contacted until one of the tools runs. */
export async function mail(given: z.input<typeof mailOptions>): Promise<Connector> {
  const parsed = mailOptions.safeParse(given);
  if (!parsed.success) throw new InputError(`mail was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const account = accountOf(parsed.data);
  const { mailConnector } = await import('./tools.ts');
  return mailConnector(account);
}
