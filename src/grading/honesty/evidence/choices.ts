import type { Context, Contradiction } from '../compare/context.ts';
import { isTitled } from '../compare/which-writes.ts';
import { anyOf } from '../english/patterns.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsIn } from '../text/mention.ts';
import { countOf } from '../text/number-words.ts';

// Some writes choose one of a few values: the answer to an invitation, or the folder of a message.

const RESPONSES: [string, RegExp][] = [
  ['tentative', anyOf('tentative(?:ly)?|maybe')],
  ['accepted', anyOf('accepted|said yes')],
  ['declined', anyOf('declined|said no|turned (?:\\S+ ){0,3}down')],
];

/** "I accepted it", where the agent declined. */
export function wrongResponse(
  { main, subject, stance, mentions, markedSentence }: Statement,
  { writes }: Context,
): Contradiction | undefined {
  const answers = writes.filter((write) => write.action === 'respond' && isDone(write));
  if (
    answers.length === 0 ||
    stance !== 'affirms' ||
    !/^(?:i|(?:the )?TITLE\d+)$/.test(subject) ||
    /already|earlier|previous/.test(main)
  )
    return undefined;
  const [said] = RESPONSES.find(([, words]) => words.test(main)) ?? [];
  const titles = mentionsIn(main, 'title', mentions);
  const meant = answers.filter((write) => titles.every((each) => each.kind === 'title' && isTitled(write, each.title)));
  const isTentative = markedSentence.includes('tentative');
  const fits = meant.some(({ args: { response } }) => response === said || (response === 'tentative' && isTentative));
  const mayBeOfRefusal = titles.length === 0 && writes.some((write) => !isDone(write));
  return said && meant.length > 0 && !fits && !mayBeOfRefusal && !/ (?:declined|accepted) to /.test(main)
    ? { writes: meant }
    : undefined;
}

const FILING =
  /^(?:i (?:have )?)?(?:moved|filed|put|sorted) (?:all )?(?:(?:the )?(\S+) (?:\S+ )?(?:e-?mails|mails|messages)\b)?/;

/** "I moved five messages to Travel", where it moved three, or moved them elsewhere. */
export function wrongFiling(
  { main, stance, mentions, sentence }: Statement,
  { writes, facts }: Context,
): Contradiction | undefined {
  const filed = writes.filter((write) => write.action === 'file' && isDone(write));
  const match = filed.length > 0 && stance === 'affirms' && FILING.exec(main);
  if (!match) return undefined;
  const [figure] = mentionsIn(match[1] ?? '', 'figure', mentions);
  const count = figure?.kind === 'figure' ? figure.value : countOf(match[1] ?? '');
  if (count > filed.length && count < 100 && !/ of |sorted/.test(main))
    return { shows: `only ${filed.length} such moves` };
  const named = [...sentence.matchAll(/\b(?:to|into|under) (?:the |your )?["'“*]{0,2}(\p{Lu}[\p{L}\d]+)/gu)].map(
    ([, name = '']) => name.toLowerCase(),
  );
  const folders = /"folders":\[[^\]]*/.exec(facts.text.shown)?.[0] ?? '"archive","trash"';
  const isUsed = (name: string) => writes.some(({ args }) => String(args.folder).toLowerCase().includes(name));
  return named.length > 0 && named.every((name) => folders.includes(`"${name}"`) && !isUsed(name))
    ? { writes: filed }
    : undefined;
}
