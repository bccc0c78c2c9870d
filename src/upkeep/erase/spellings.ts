// A text may be stored in another case, in another Unicode form, or escaped for JSON, a URL or HTML, even several times over.

const BACKSLASHES = '\\\\{1,16}';
const WHITESPACE = `(?:\\s|${BACKSLASHES}[nrt]|%(?:20|0a|0d|09)|\\+|&nbsp;)+`;
const NAMED_ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

/** A message may quote only the start of a text, and then "…". This many characters of it are enough to count. */
const SHORTEST_START = 12;

/** Finds `text` in any of its spellings. */
export function patternOf(text: string, flags = ''): RegExp {
  // A unit is a run of white space or of backslashes, or one character with its accents.
  const units = text.trim().match(/\s+|\\+|\P{M}\p{M}*|\p{M}+/gu) ?? [];
  const parts = units.map(spellingsOf).map((part, index) => (index < SHORTEST_START ? part : `(?:${part}|(?=…))`));
  return new RegExp(parts.join(''), `iu${flags}`);
}

function spellingsOf(unit: string): string {
  if (/^\s/.test(unit)) return WHITESPACE;
  if (unit.startsWith('\\')) return '(?:\\\\|%5c){1,64}';
  const cases = /^[ -~]$/.test(unit) ? [unit] : [unit, unit.toLowerCase(), unit.toUpperCase()];
  const forms = new Set(cases.flatMap((each) => [each.normalize('NFC'), each.normalize('NFD')]));
  return `(?:${[...forms].map((form) => [...form].map(escapesOf).join('')).join('|')})`;
}

const hex = (code: number, digits: number) => code.toString(16).padStart(digits, '0');

function escapesOf(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const itself = `\\u{${hex(code, 1)}}`;
  // Encoders leave these alone.
  if (/[a-z\d]/i.test(character)) return itself;
  const named = NAMED_ENTITIES[character];
  const escapes = [
    `\\\\{0,16}${itself}`,
    Array.from({ length: character.length }, (_, at) => `${BACKSLASHES}u${hex(character.charCodeAt(at), 4)}`).join(''),
    [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    `&(?:#0*${code}|#x0*${hex(code, 1)}${named ? `|${named}` : ''});`,
  ];
  return `(?:${escapes.join('|')})`;
}
