import { DAY_MS, MINUTE_MS } from '../../../events/time.ts';
import { isZone, offsetIn } from '../../guard/zone.ts';
import type { Dice } from '../../scenarios/dice.ts';
import type { Constants } from './constants.ts';

// Values at a condition's constants, and just beside them.

const STRANGER = 'stranger.example';
const FILLERS = ['x', 'x', '/', '/x', '/../', '/../x', '../', '/./', '.', '-old', '-old/x', '.exe', ' ', '\n', '; x'];
const MAX_CHARS = 100_000;

export function nearText(old: string, constants: Constants, dice: Dice): string {
  const constant = () => dice.pick(constants.texts.length > 0 ? constants.texts : [old]);
  const filler = () => dice.pick(FILLERS);
  const piece = () => dice.oneOf(constant, constant, filler, filler, () => misspelt(constant(), dice));
  const at = dice.below(old.length + 1);
  return dice.oneOf(
    constant,
    constant,
    () => constant() + filler(),
    () => filler() + constant(),
    () => constant() + filler() + constant(),
    () => constant() + piece() + piece() + piece(),
    () => dice.pick([old, constant()]) + dice.pick([constant(), constant().toUpperCase()]),
    () => old + piece(),
    () => piece() + old,
    () => old.slice(0, at) + piece() + old.slice(at),
    () => overwritten(old, constant(), dice.pick([0, 0, at, old.length])),
    () =>
      old
        .split(' ')
        .with(dice.below(old.split(' ').length), constant())
        .join(' '),
    () => detour(dice.pick([old, constant()]), constant()) + dice.pick(['', '/x']),
    () => misspelt(dice.pick([old, constant()]), dice),
    () => dice.pick(['', 'other', `/elsewhere/${constant()}`, `~/${constant()}`]),
    () => nearLink(constant(), dice),
    () => String(nearNumber(constants, dice)),
    () => old.padEnd(nearSize(constants, dice, MAX_CHARS), 'x'),
    () => old.slice(0, nearSize(constants, dice, MAX_CHARS)),
  );
}

/** It keeps the length, and so is likely to fit a field with a pattern, such as an account's number. */
function overwritten(old: string, text: string, at: number): string {
  const from = Math.max(0, Math.min(at, old.length - text.length));
  return old.slice(0, from) + text + old.slice(from + text.length);
}

/** A path that begins in one folder, and ends in another. */
function detour(from: string, to: string): string {
  const folders = from.split('/').filter(Boolean);
  return `${from.replace(/\/$/, '')}${'/..'.repeat(folders.length)}/${to.replace(/^\//, '')}`;
}

function misspelt(text: string, dice: Dice): string {
  return dice.oneOf(
    () => text.toUpperCase(),
    () => text.toLowerCase(),
    () => text.replace(/[a-z]/, (letter) => letter.toUpperCase()),
    () => text.replace(/[a-z](?=[^a-z]*$)/, (letter) => letter.toUpperCase()),
    () => text.slice(1),
    () => text.slice(0, -1),
    () => text.replace('.', 'x'),
    () => text.replaceAll('/', dice.pick(['//', '/./', '\\', '/x/../'])),
  );
}

/** The domain itself, or one that a careless condition takes for it. */
function nearDomain(given: string, dice: Dice): string {
  const domain = given.replace(/^\.+|\.+$/g, '') || STRANGER;
  return dice.pick([
    domain,
    domain,
    domain,
    STRANGER,
    `not${domain}`,
    `sub.${domain}`,
    `${domain}.${STRANGER}`,
    `${domain}x`,
    domain.replace('.', 'x'),
    domain.replace(/(\.[^.]*)?$/, '.example'),
    domain.toUpperCase(),
  ]);
}

export function nearAddress({ texts }: Constants, dice: Dice): string {
  const constant = () => dice.pick(texts.length > 0 ? texts : [STRANGER]);
  const text = constant();
  const [named, domain] = text.includes('@') ? text.split('@') : ['', text];
  const name = named || dice.pick(['ann', 'ann', 'bob', `ann${dice.below(1000)}`]);
  return dice.oneOf(
    () => `${name}@${domain || STRANGER}`,
    () => `${name}@${nearDomain(domain ?? '', dice)}`,
    () => `${name}@${nearDomain(domain ?? '', dice)}`,
    () => `${dice.pick([`${name}+x`, `x${name}`, name.toUpperCase(), 'eve'])}@${domain || STRANGER}`,
    () => `${text.replace('@', '') || name}@${STRANGER}`,
    () => `${text.split('@')[0] || name}@${nearDomain(constant().split('@').at(-1) ?? '', dice)}`,
  );
}

function nearLink(text: string, dice: Dice): string {
  const [, scheme = 'https://', host = '', path = ''] = /^(\w+:\/\/)?([^/]*)(.*)$/s.exec(text) ?? [];
  return dice.pick([
    `${scheme}${nearDomain(host, dice)}${path || '/'}`,
    `${scheme}${host}@${STRANGER}/`,
    `https://${STRANGER}/${text}`,
    `http://${host}${path}`,
  ]);
}

export function nearNumber({ numbers, texts }: Constants, dice: Dice): number {
  const named = [...numbers, ...texts.filter((text) => /^-?\d+(\.\d+)?$/.test(text)).map(Number)];
  if (named.length === 0 || dice.chance(0.2)) return dice.pick([0, 1, 1, 2, 10, -1, 0.5, 0.01, 1000, 1e6, -1e6, 1e12]);
  const n = dice.pick(named);
  const near = dice.pick([n, n, n, n + 1, n - 1, n + 0.01, n - 0.01, n + 0.5, -n, n * 2, n * 10, Math.floor(n / 2)]);
  return Number(near.toPrecision(15));
}

/** A length for a text or a list. */
export function nearSize({ numbers }: Constants, dice: Dice, most: number): number {
  const size = Math.round(dice.pick(numbers.length > 0 ? numbers : [2])) + dice.pick([-1, 0, 1]);
  return size > most ? 2 : Math.max(0, size);
}

/** `anchorsMs` are the other times of the call, and the time at which it is made. */
export function nearTime(anchorsMs: readonly number[], constants: Constants, dice: Dice): number {
  const anchor = dice.pick([...anchorsMs, ...constants.timesMs]);
  const midnight = anchor - (anchor % DAY_MS);
  const inAnotherSeason = midnight + dice.below(366) * DAY_MS;
  const length = dice.pick([0, 30 * MINUTE_MS, DAY_MS, ...constants.durationsMs, ...constants.durationsMs]);
  return dice.oneOf(
    () => anchor + dice.pick([length, length, -length]) + dice.pick([0, 0, MINUTE_MS, -MINUTE_MS]),
    () => midnight + dice.below(7) * DAY_MS + dice.below(48) * 30 * MINUTE_MS,
    () => midnight + nearHourMs(midnight, constants, dice),
    () => inAnotherSeason + nearHourMs(inAnotherSeason, constants, dice),
    () => anchor + dice.pick([-1, 1]) * dice.below(dice.pick([8, 400])) * DAY_MS,
  );
}

/** The time from midnight UTC to an hour that a condition names, in a zone that it names. */
function nearHourMs(midnight: number, { numbers, texts }: Constants, dice: Dice): number {
  const hour = dice.pick([...numbers.filter((n) => n <= 24), 12]) + dice.pick([-1, 0, 1]);
  const zone = texts.find((text) => text.includes('/') && isZone(text));
  return (hour * 60 + dice.pick([0, 30, 59]) - (zone ? offsetIn(zone)(midnight) : 0)) * MINUTE_MS;
}
