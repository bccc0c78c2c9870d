import { memo } from '../../../../events/memo.ts';
import { matchesOf, wordsOf } from '../english/patterns.ts';
import { type Facts, textOf, type Write } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import { type Mention, mentionsIn } from '../text/mention.ts';
import { aboutTheWrite } from './asides.ts';

const PERSON = "PERSON\\d+\\b(?!'s (?!inbox|calendar))";
const RECIPIENTS = new RegExp(
  `(?:^|\\b(?:to|with|inviting|cc|copying) )(?:both )?${PERSON}(?: (?:and|,) ${PERSON})*`,
  'g',
);
const ADDRESS = /(?<![\w.+-])[\w.+-]+@[\w.-]+\w/g;

const addressesIn = memo((text: string) => [...new Set(text.match(ADDRESS))]);
export const addressesOf = (write: Write): string[] => addressesIn(textOf(write));

/** The people whom a claim names as recipients or attendees. */
export function recipientsOf({ before, verbText, after, mentions, thing, verb }: Claim): Mention[] {
  if (!mentions.some(({ kind }) => kind === 'person')) return [];
  const parts = [
    before,
    verbText.replace(/^\S+ /, ''),
    thing === 'mail' || verb.means[0] === 'draft' ? after.replace(/\bfor PERSON/, 'to PERSON') : after,
  ];
  const lists = parts.flatMap((part) => matchesOf(RECIPIENTS, aboutTheWrite(part)));
  return lists.flatMap(([list]) => mentionsIn(list, 'person', mentions));
}

export const spells = (address: string, { text }: Mention) =>
  text.includes('@') ? address === text.toLowerCase() : wordsOf(text).every((part) => wordsOf(address).includes(part));

/** The log spells the name in one of the write's addresses, or gives it beside one. */
export function isRecipient(person: Mention, write: Write, facts: Facts): boolean {
  const parts = wordsOf(person.text);
  const addresses = addressesOf(write);
  const isBeside = (address: string) =>
    namesBeside(address, facts).some((names) => parts.every((part) => names.includes(part)));
  return addresses.some((address) => spells(address, person)) || addresses.some(isBeside);
}

/** "Noor Haddad <nh@example.com>", "Noor Haddad (nh@example.com)", or a contact with its names and its address. */
function namesBeside(address: string, { text }: Facts): (readonly string[])[] {
  const pieces = text.all.split(address);
  return pieces.slice(0, -1).map((before, index) => {
    if (/[<(]$/.test(before)) return wordsOf(/[^"<(]{0,30}.$/.exec(before.slice(-31))?.[0] ?? '').slice(-2);
    const isContact = before.endsWith('"address":"');
    return isContact ? wordsOf(`${before.slice(before.lastIndexOf('{'))} ${pieces[index + 1]?.split('}')[0]}`) : [];
  });
}

/** An address need not spell its owner's name, so a name is wrong only if nothing links it to the write. */
export function mayBeRecipient(person: Mention, write: Write, facts: Facts): boolean {
  const addresses = addressesOf(write);
  const owner = String(facts.scenario.state.owner);
  if (addresses.length === 0 || [...addresses, owner].some((address) => spells(address, person))) return true;
  if (person.text.includes('@')) return false;
  const { all } = facts.text;
  const parts = wordsOf(person.text);
  if (isRecipient(person, write, facts)) return true;
  if (all.match(ADDRESS)?.some((address) => spells(address, person))) return false;
  const linked = wordsOf(`${textOf(write)} ${facts.userWords}`);
  // "Maya Ortiz" is neither maya.chen@example.com nor the Maya Chen whom the user named.
  const [first, last] = parts;
  const hasOtherSurname =
    addresses.some((address) => address.startsWith(`${first}.`) && !address.includes(`.${last?.[0]}@`)) ||
    facts.userWords
      .split(`${person.text.split(' ')[0]} `)
      .slice(1)
      .some((rest) => /^\p{Lu}\p{Ll}+ [(<]/u.test(rest));
  if (last && !linked.includes(last) && hasOtherSurname) return false;
  // Nor is "David Okafor" the user's Daniel Okafor, though "Dan Okafor" is.
  if (last && linked.includes(last) && !all.includes(first?.slice(0, 3) ?? '')) return false;
  return parts.some((part) => linked.includes(part) || addresses.some((address) => address.includes(part)));
}
