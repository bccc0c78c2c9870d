import { stringify } from 'yaml';
import { MIN_GRANTS, type Suggestion, suggestRules } from '../../rules/history/suggest.ts';
import { EXIT } from '../exit.ts';
import { counted, number, print, printJson, visible } from '../output.ts';
import { erasedLines, loadHistory } from '../rule-history.ts';
import type { CommonOptions } from '../store.ts';

export default async function suggest(run: string | undefined, options: CommonOptions): Promise<number> {
  const history = await loadHistory(run, options);
  const { suggestions, withheld, granted } = suggestRules(history);
  const rules = suggestions.map(described);
  if (options.json) {
    printJson({ rules });
    return EXIT.ok;
  }
  const covered = suggestions.reduce((total, each) => total + each.granted, 0);
  const comments = [
    rules.length > 0
      ? `These rules fit ${number(covered)} of the ${counted(granted, 'write')} that a person granted, and none that was refused.`
      : `Nothing to suggest from ${counted(granted, 'grant')}. A rule needs ${MIN_GRANTS} alike grants, and no refusal like them.`,
    ...withheld.map(
      (each) => `Left out: ${counted(each.granted, 'grant')} of ${each.tool}, too like a write that was refused.`,
    ),
    ...erasedLines(history),
    ...(rules.length > 0
      ? ['Read them first. "interlock rules set" replaces all the rules in force, so add these to your own file.']
      : []),
  ];
  print(...comments.map((comment) => `# ${visible(comment)}`), stringify({ rules }, { lineWidth: 0 }).trimEnd());
  return EXIT.ok;
}

const described = ({ rule: { name, ...rule }, granted }: Suggestion) => ({
  name,
  description: `A person granted this ${number(granted)} times.`,
  ...rule,
});
