import { z } from 'zod';
import { readAddresses } from '../../../events/read-addresses.ts';
import { isZone } from '../../guard/zone.ts';

/** A host and perhaps a port. There is no room for a user or a password. */
const serverUrl = (protocol: 'imap' | 'smtp') => {
  const shape = new RegExp(`^${protocol}s?://([\\w.-]+|\\[[\\da-f:]+\\])(:\\d+)?/?$`, 'i');
  const error = `expected just a server, like ${protocol}s://mail.example.com, or ${protocol}://mail.example.com for STARTTLS`;
  return z.string(error).refine((url) => shape.test(url) && URL.canParse(url), error);
};

const line = z.string().regex(/^\P{Cc}+$/u, 'expected one line of text');

export const mailOptions = z
  .strictObject({
    /** The user's own address, from which mail is sent. */
    address: z
      .string()
      .toLowerCase()
      .refine((text) => {
        const [first] = readAddresses(text);
        return first?.address === text && !first.problem;
      }, 'expected one mail address, like dana@example.com'),
    /** The user's name, as recipients see it. */
    name: line.optional(),
    imap: serverUrl('imap'),
    smtp: serverUrl('smtp'),
    /** The default is `address`. */
    username: line.optional(),
    passwordEnv: z
      .string()
      .regex(/^[A-Z_][A-Z\d_]*$/, 'expected the name of an environment variable in capitals, not the password itself')
      .optional(),
    /** A program and its arguments. It prints an OAuth access token, and is run without a shell for each sign-in. */
    tokenCommand: z
      .tuple(
        [z.string().min(1)],
        z.string(),
        'expected a list of a program and its arguments, like ["get-token", "work"]',
      )
      .optional(),
    /** Results are shown in it. The default is this computer's. */
    timezone: z.string().refine(isZone, 'expected a zone name, like Europe/Berlin or UTC').optional(),
    /** Whether the server puts sent mail in Sent by itself. By default, the first send finds that out. */
    serverSavesSent: z.boolean().optional(),
    /** The time limit of each piece of work on a server. */
    timeoutMs: z.int().positive().max(600_000).default(30_000),
  })
  .refine(
    ({ passwordEnv, tokenCommand }) => !passwordEnv !== !tokenCommand,
    'expected either passwordEnv or tokenCommand',
  );

export type MailOptions = z.output<typeof mailOptions>;
