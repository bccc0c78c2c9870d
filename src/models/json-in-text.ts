/** Where the JSON object or list at the start of a text ends, going by its brackets. It is 0 if there is no end. */
export function jsonEnd(text: string): number {
  if (text[0] !== '{' && text[0] !== '[') return 0;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString && char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (!inString && (char === '{' || char === '[')) depth++;
    else if (!inString && (char === '}' || char === ']') && --depth === 0) return at + 1;
  }
  return 0;
}
