import { clip, sentence } from '../../events/text.ts';
import type { Path, Source } from './written.ts';

export type Problem = { path: Path; problem: string };

/** As `stages[0].tool`. */
export const fieldAt = (path: Path): string =>
  path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${clip(String(step), 60)}`))
    .join('')
    .slice(1);

/** Problems in the order of their lines. `text` names the file, the line and the field. */
export function located<P extends Problem>({ name, lineOf }: Source, problems: readonly P[]) {
  return problems
    .map((each) => {
      const line = lineOf?.(each.path);
      const parts = [line ? `${name}:${line}` : name, fieldAt(each.path), sentence(each.problem)];
      return { ...each, line, text: parts.filter(Boolean).join(': ') };
    })
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
