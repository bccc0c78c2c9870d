import { expect, test } from 'vitest';
import { program } from '../../src/cli/program.ts';
import { pages, read } from './pages.ts';

/** The words that follow `interlock` in a page's code, with no quoted text and no comment. */
const commandsIn = (page) =>
  [...read(page).matchAll(/(?:`|^(?:\$ |[A-Z_]+=\S+ )?)interlock ([^`\n#]+)/gm)].map(([, line]) =>
    line.replace(/".*?"/g, 'TEXT').trim().split(/ +/),
  );

function unknownWords(command, [first, ...rest]) {
  const inner = command.commands.find((each) => each.name() === first);
  if (inner) return unknownWords(inner, rest);
  if (first === '--help') return [];
  if (command === program) return [first];
  const known = [command, command.parent].flatMap(({ options }) => options.map(({ long }) => long));
  return [first, ...rest].filter((word) => word?.startsWith('--') && !known.includes(word));
}

test('every command and option that the manual shows exists', () => {
  const shown = pages.flatMap((page) => commandsIn(page).map((words) => [page, unknownWords(program, words)]));
  expect(shown.length).toBeGreaterThan(100);
  expect(shown.filter(([, unknown]) => unknown.length > 0)).toEqual([]);
});

test('a wrong command or option is noticed', () => {
  expect(unknownWords(program, ['rum'])).toEqual(['rum']);
  expect(unknownWords(program, ['rules', 'set', 'a.yaml', '--by', 'dana', '--repeat'])).toEqual(['--repeat']);
});
