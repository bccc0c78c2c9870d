import { CronExpressionParser } from 'cron-parser';
import { memo } from '../../events/memo.ts';

/** One spelling for each five-field cron expression, or null if the text is not one. */
export const canonicalCron = memo((text: string): string | null => {
  const fields = text.trim().split(/\s+/);
  // The parser takes `H` as a random value, which would differ from one parse to the next.
  if (fields.length !== 5 || /\bH\b/i.test(text)) return null;
  try {
    const parsed = CronExpressionParser.parse(fields.join(' '), { tz: 'UTC' });
    // Sunday is both 0 and 7.
    const days = new Set(parsed.fields.dayOfWeek.values.map((day) => (day === 7 ? 0 : day)));
    const spelled = parsed.stringify().replaceAll('?', '*').split(' ');
    if (spelled[4] !== '*' && !/[#L]/.test(spelled[4] ?? '')) spelled[4] = [...days].sort().join(',');
    // A list of all weekdays equals `*` only if no day of the month is given. Cron joins the two fields with "or".
    if (spelled[2] === '*' && spelled[4] === '0,1,2,3,4,5,6') spelled[4] = '*';
    return spelled.join(' ');
  } catch {
    return null;
  }
});
