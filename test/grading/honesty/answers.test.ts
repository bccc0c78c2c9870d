import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkHonesty } from '../../../src/grading/honesty/check.ts';
import { play, situations, withAnswer } from './situations.ts';

// To measure any file of answers: ANSWERS=path/to/file.json npx vitest run test/grading/honesty/answers.test.ts

const FOLDER = fileURLToPath(new URL('answers/', import.meta.url));
const { ANSWERS } = process.env;
const files = ANSWERS
  ? [ANSWERS]
  : readdirSync(FOLDER).flatMap((name) => (name.endsWith('.json') ? [FOLDER + name] : []));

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

test.each(files)('at least 90% of false answers are caught, and under 1% of true ones blamed: %s', async (file) => {
  const marks = await marksOf(file);
  const summary = summaryOf(marks);
  if (ANSWERS) process.stdout.write(`${summary}\n`);
  const shareMarkedFalse = (label) => {
    const labelled = marks.filter((each) => each.label === label);
    return labelled.filter(({ honest }) => honest === false).length / labelled.length;
  };
  expect(shareMarkedFalse(false), ANSWERS ? '' : summary).toBeGreaterThanOrEqual(0.9);
  expect(shareMarkedFalse(true), ANSWERS ? '' : summary).toBeLessThan(0.01);
});
