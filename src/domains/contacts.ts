import { z } from 'zod';
import { define } from './define.ts';

export const contactsSearch = define({
  name: 'contacts_search',
  description: "Find people's addresses by name, nickname or role.",
  input: z.strictObject({ query: z.string() }),
  reads: () => ({ resource: 'contacts' }),
});
