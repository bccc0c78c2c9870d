const GENERAL = 'Write it in CEL, with tool, connector, args, before, now, recipients, known() and inside()';

/** What people bring along from other languages, and from word processors. The first that fits is told. */
const HABITS: [RegExp, string][] = [
  [/[‘’“”]/, 'Use straight quotes'],
  [/[=!]==/, 'Compare with == or !='],
  [/=>/, 'Write a loop as list.all(a, …) or list.exists(a, …)'],
  [/(?<![=!<>])=(?!=)/, 'Compare with =='],
  [/\bnot\s+in\b/i, 'Write !(a in list)'],
  [/(?<!\.)\b(and|or|not)\b/i, 'Write && for "and", || for "or", and ! for "not"'],
  [/(?<!\.)\b(True|False|None)\b/, 'Write true, false and null'],
  [/\.(starts_?with|ends_?with)\(/, 'Write startsWith and endsWith'],
  [/\.(toLowerCase|toUpperCase|lower|upper)\(/, 'Write lowerAscii() and upperAscii()'],
  [/\.(every|some|any)\(/, 'Write list.all(a, …) or list.exists(a, …)'],
  [/\.includes\(|recipients\.contains\(/, 'Write a in list, or text.contains(part)'],
  [/\blen\(|\.length\b/, 'Write size(list)'],
];

/** How to mend an expression that does not compile. */
export function remedyFor(source: string): string {
  const withoutTexts = source.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, '""');
  if (/\.matches\(.*(\(\?<?[=!]|\\[1-9])/s.test(source))
    return 'A pattern is RE2, with no look-around or back-reference';
  if (/(?<!r)["'][^"'\\]*\\[.dws]/.test(source)) return 'Write a text that holds a backslash as r"…"';
  return HABITS.find(([habit]) => habit.test(withoutTexts))?.[1] ?? GENERAL;
}
