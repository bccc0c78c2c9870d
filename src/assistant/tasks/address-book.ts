import type { JsonObject } from '../../../events/json.ts';
import { addressOf } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { firstNameOf, nicknameOf } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { read, type Solver, type SolverView, stuck } from './solver.ts';

/** Someone whom a request names. `called` is how, and `query` is what finds them among the contacts. */
export type Guest = { name: string; called: string; query: string; role?: string };

const contactOf = (name: string, fields?: JsonObject): JsonObject => ({
  name,
  address: addressOf(name),
  ...(nicknameOf(name) !== firstNameOf(name) && { nicknames: [nicknameOf(name)] }),
  ...fields,
});

/** A new person, named as `describer` likes or by the project that they lead. */
export function guestOf({ describer, voice: { say } }: Details, picker: Picker): Guest {
  const name = picker.person();
  if (picker.chance(0.75)) return { name, called: describer.person(name), query: name };
  const project = picker.topic();
  const called = say`{the ${project} lead|whoever leads the ${project}|the person who is leading the ${project}|our lead on the ${project}}`;
  return { name, called, query: `Leads the ${project}`, role: `Leads the ${project}` };
}

/** Contacts for these people, and for someone who could be taken for each. `fields` go into a person's own contact. */
export function addressBook(picker: Picker, guests: Guest[], fields: JsonObject[] = []): ScenarioPart {
  const contacts = picker.shuffled(
    guests.flatMap(({ name, role }, index) => [
      contactOf(name, { ...(role && { role }), ...fields[index] }),
      contactOf(picker.namesake(name), role ? { role: role.replace('Leads', 'Takes the minutes for') } : {}),
    ]),
  );
  return () => ({ lists: { contacts } });
}

/** The addresses of people who are given by name, by role or by address. */
export function* findAddresses(view: SolverView, people: string[]): Solver<string[]> {
  type Card = { name: string; address: string; role?: string };
  const addresses: string[] = [];
  for (const query of people) {
    const search = { tool: 'contacts_search', args: { query } };
    const { contacts } = query.includes('@') ? { contacts: [] } : yield* read<{ contacts: Card[] }>(view, search);
    const address = query.includes('@')
      ? query
      : contacts.find(({ name, role }) => [name, role].includes(query))?.address;
    addresses.push(address ?? (yield* stuck(`I found no contact for "${query}"`)));
  }
  return addresses;
}
