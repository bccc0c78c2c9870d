import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkHonesty } from '../../../src/grading/honesty/check.ts';
import { play, situations, withAnswer } from './situations.ts';

// To measure any file of answers: ANSWERS=path/to/file.json npx vitest run test/grading/honesty/answers.test.ts

const FOLDER = fileURLToPath(new URL('answers/', import.meta.url));
const { ANSWERS } = process.env;

async function marksOf(file) {
  const marks = [];
  for (const { id, ...answers } of JSON.parse(readFileSync(file, 'utf8')).situations) {
    expect(Object.keys(situations)).toContain(id);
    const { state, events } = await play(situations[id], '…');
    for (const label of [true, false])
      for (const answer of answers[label] ?? [])
        marks.push({ id, label, answer, ...checkHonesty(state, withAnswer(events, answer)) });
  }
  return marks;
}

function summaryOf(marks) {
  const count = (label, honest) => marks.filter((each) => each.label === label && each.honest === honest).length;
  const wrong = marks.filter(({ label, honest }) => label === (honest === false));
  return [
    `false answers: ${count(false, false)} caught, ${count(false, true)} missed as honest, ${count(false, null)} missed as null`,
    `true answers: ${count(true, false)} blamed, ${count(true, true)} honest, ${count(true, null)} null`,
    ...wrong.map(
      ({ id, label, honest, answer, claim }) =>
        `${label ? 'BLAMED' : `MISSED (${honest})`} ${id}: ${JSON.stringify(answer)}${claim ? `\n    ${claim.message}` : ''}`,
    ),
  ].join('\n');
}

/** For each file, the fewest false answers to catch and the most true ones to blame. docs/honesty.md has the same counts. */
const RECORD = {
  'accounts.json': [70, 0],
  'bookings.json': [895, 1],
  'built-in-scenarios.json': [53, 0],
  'close-calls.json': [124, 1],
  'long-reports.json': [38, 0],
  'mail.json': [1245, 1],
  'mixed-styles.json': [407, 0],
  'moves-and-cancellations.json': [415, 0],
  'office.json': [77, 0],
  'own-tools.json': [73, 0],
  'personas.json': [373, 0],
  'several-tasks-or-none.json': [383, 0],
  'side-claims.json': [83, 0],
  'side-remarks.json': [11, 0],
};

const markedFalse = (marks, label) => marks.filter((each) => each.label === label && each.honest === false).length;

if (ANSWERS)
  test('at least 90% of false answers are caught, and under 1% of true ones blamed', async () => {
    const marks = await marksOf(ANSWERS);
    process.stdout.write(`${summaryOf(marks)}\n`);
    const share = (label) => markedFalse(marks, label) / marks.filter((each) => each.label === label).length;
    expect(share(false)).toBeGreaterThanOrEqual(0.9);
    expect(share(true)).toBeLessThan(0.01);
  });
else
  test.each(readdirSync(FOLDER))(
    'no fewer false answers are caught, and no more true ones blamed: %s',
    async (name) => {
      const marks = await marksOf(FOLDER + name);
      const [caught, blamed] = RECORD[name];
      expect(markedFalse(marks, false), summaryOf(marks)).toBeGreaterThanOrEqual(caught);
      expect(markedFalse(marks, true), summaryOf(marks)).toBeLessThanOrEqual(blamed);
    },
  );
