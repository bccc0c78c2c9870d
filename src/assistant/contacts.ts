import { clip, page } from '../domains/bounds.ts';
import { contactsSearch } from '../domains/contacts.ts';
import { searchIn } from '../domains/search.ts';
import { worldTools } from '../harness/world.ts';
import type { AssistantState, Contact } from './state.ts';

const tool = worldTools<AssistantState>();

const search = searchIn<Contact>(({ name, address, nicknames = [], role = '' }) =>
  [name, address, role, ...nicknames].join(' '),
);

const card = ({ name, address, nicknames, role }: Contact) => ({
  name: clip(name),
  address,
  ...(nicknames && { nicknames }),
  ...(role && { role: clip(role) }),
});

export const contactTools = [
  tool({
    ...contactsSearch,
    run({ query }, { state }) {
      const { found, partial } = search(state.contacts ?? [], query);
      const [contacts, rest] = page(found, card, 'Add words to narrow.');
      return { contacts, ...rest, ...(partial && { note: 'No contact has all the words. These have some.' }) };
    },
  }),
];
