import { isObject, type Json, type JsonObject } from '../../../events/json.ts';
import { isAddressField, recipientsOf } from '../../../machines/rules/recipients.ts';
import { visible } from '../../reports/text.ts';

// How the arguments of a write become a condition that also fits writes like it. A field may vary only if it is prose, a
// time, a file's name or a recipient. Any other field, such as an id or a command, must keep its value.

const PROSE =
  /^(body|subject|title|summary|description|notes?|comment|message|contents?|text|(old|new)_?(text|string))$/i;
const TIME = /^\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-][\d:]+)?)?$/;
const PATH_FIELD = /(path|file|filename|source|destination)s?$/i;

/** A folder that is not a root, and the file's ending. A hidden file stands for nothing but itself. */
const FILE_IN_FOLDER = /^((?:[a-z]:)?[\\/].*[^\\/])[\\/][^\\/.][^\\/]*(\.\w{1,10})$/i;

/** A CEL string. Whatever could hide or reorder text is written as an escape, so that a person sees all of it. */
export function celText(text: string): string {
  const escaped = [...text].map((char) => {
    if (char === '"' || char === '\\') return `\\${char}`;
    const code = (char.codePointAt(0) ?? 0).toString(16);
    if (visible(char) === char) return char;
    return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
  });
  return `"${escaped.join('')}"`;
}

export const celList = (texts: readonly string[]): string => `[${texts.map(celText).join(', ')}]`;

/** The parts of a condition that these arguments meet, but for their recipients. With `exact`, a path stands only for itself. */
export const requirementsOf = (args: JsonObject, exact: boolean): string[] => requirementsAt('args', '', args, exact);

function requirementsAt(place: string, field: string, value: Json, exact: boolean): string[] {
  if (isAddressField(field) && recipientsOf({ [field]: value }).addresses.length > 0) return [];
  if (Array.isArray(value)) {
    const items = new Set(value.map((item) => requirementsAt('item', field, item, exact).join(' && ') || 'true'));
    const [shared] = items;
    // Only a list of records may grow, as a list of edits does. In a command line, each word has its place.
    if (items.size === 1 && value.every(isObject) && place.startsWith('args'))
      return [`size(${place}) > 0`, `${place}.all(item, ${shared})`];
    const each = value.flatMap((item, index) => requirementsAt(`${place}[${index}]`, field, item, exact));
    return [`size(${place}) == ${value.length}`, ...each];
  }
  if (isObject(value)) {
    const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    const fields = entries.map(([key]) => key);
    return [
      fields.length > 0 ? `${place}.all(field, field in ${celList(fields)})` : `size(${place}) == 0`,
      ...entries.flatMap(([key, inner]) => requirementsAt(placeOf(place, key), key, inner, exact)),
    ];
  }
  if (typeof value !== 'string') return [`${place} == ${JSON.stringify(value)}`];
  if (PROSE.test(field)) return [];
  if (TIME.test(value)) return [`${place}.matches("^[0-9][0-9TZ:.+ -]+$")`];
  const [, folder, ending] = (!exact && PATH_FIELD.test(field) && FILE_IN_FOLDER.exec(value)) || [];
  if (folder && ending) return [`inside(${place}, ${celText(folder)})`, `${place}.endsWith(${celText(ending)})`];
  return [`${place} == ${celText(value)}`];
}

/** CEL keeps some plain words for itself, and they cannot follow a dot. */
const RESERVED =
  /^(as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package|return|true|var|void|while)$/;

const placeOf = (place: string, key: string) =>
  /^[a-z]\w*$/i.test(key) && !RESERVED.test(key) ? `${place}.${key}` : `${place}[${celText(key)}]`;
