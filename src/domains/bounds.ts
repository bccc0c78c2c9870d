// These keep a tool's result small, however much data there is. Each says how much it left out.

const PAGE = { entries: 20, chars: 2_500 };

export const clip = (text: string, limit = 120): string =>
  text.length <= limit ? text : `${text.slice(0, limit).toWellFormed()}… (${text.length - limit} more characters)`;

export const LIST_LIMIT = 12;

export const clipList = (list: string[]): string[] =>
  list.length <= LIST_LIMIT ? list : [...list.slice(0, LIST_LIMIT), `… (${list.length - LIST_LIMIT} more)`];

/** The first entries that fit, as `show` gives them. `more` counts the rest, and says how to reach them. */
export function page<Entry, Shown>(
  entries: readonly Entry[],
  show: (entry: Entry) => Shown,
  advice: string,
  limit = PAGE.entries,
): [shown: Shown[], rest: { more?: string }] {
  const shown: Shown[] = [];
  let chars = 0;
  for (const entry of entries.slice(0, limit)) {
    const view = show(entry);
    chars += JSON.stringify(view).length;
    if (chars > PAGE.chars && shown.length > 0) break;
    shown.push(view);
  }
  return [shown, moreNote(entries.length - shown.length, advice)];
}

export const moreNote = (left: number, advice: string): { more?: string } =>
  left > 0 ? { more: `${left} more not shown. ${advice}`.trim() } : {};
