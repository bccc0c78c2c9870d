import { cyrusAccount } from './cyrus.ts';
import { radicaleAccount } from './radicale.ts';
import { sabreAccount } from './sabre.ts';

/** Each makes a new account with one calendar. Only Cyrus sends invitations. */
export const SERVERS = [
  { server: 'Radicale', newAccount: radicaleAccount, schedules: false },
  { server: 'sabre/dav', newAccount: sabreAccount, schedules: false },
  { server: 'Cyrus', newAccount: cyrusAccount, schedules: true },
];
