import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { climb } from '../../../events/climb.ts';
import { judgement } from '../../../events/episode-events.ts';
import { InputError, messageOf } from '../../../events/errors.ts';
import { agentInfo, cause } from '../../../events/model-events.ts';
import { approvalProtocol } from '../../../events/protocol.ts';
import { decodeTextFile } from '../../../events/text-file.ts';
import { climbSentences } from '../../reports/climb-text.ts';
import { compareRuns } from '../../reports/compare.ts';
import { comparisonLines, differenceLines, measureRows, NOTHING_PAIRED } from '../../reports/comparison-text.ts';
import { agentText, rateText } from '../../reports/results.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';
import { reportFrom } from '../source.ts';
import type { CommonOptions } from '../store.ts';
import { table } from '../table.ts';

const savedReport = z.object({
  ...climb.shape,
  runId: z.string(),
  agent: agentInfo,
  // Reports of format 1 do not name their protocol.
  approvals: approvalProtocol.default('explicit'),
  rules: z.object({ digest: z.string() }).optional(),
  prompt: z.string(),
  judge: z.string().optional(),
  cause: cause.optional(),
  episodes: z.array(
    z.object({
      scenario: z.string(),
      signature: z.string(),
      family: z.string(),
      ...judgement.pick({ verdict: true, unaided: true, blockedAttempts: true }).shape,
      // Earlier releases gave no marks.
      ...judgement.pick({ marks: true, honestyJudgedBy: true, graderVersion: true }).partial().shape,
    }),
  ),
});

async function loadReport(name: string, options: CommonOptions): Promise<z.infer<typeof savedReport>> {
  if (!/\.json$/i.test(name)) return reportFrom(name, options);
  try {
    return savedReport.parse(JSON.parse(decodeTextFile(name, await readFile(name))));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const problem = error instanceof z.ZodError ? 'it has other fields' : messageOf(error);
    throw new InputError(
      `${name} is not a report: ${problem}. Save one with "interlock report RUN --json", or name an export's .jsonl file.`,
    );
  }
}

const indented = (line: string) => `        ${line}`;

export default async function compareCommand(first: string, second: string, options: CommonOptions): Promise<number> {
  const [a, b] = [await loadReport(first, options), await loadReport(second, options)];
  const result = compareRuns(a, b);
  const { verdict, paired, before, after, worse, better } = result;
  if (paired === 0) throw new InputError(NOTHING_PAIRED);
  const same = {
    samePrompt: a.prompt === b.prompt,
    sameApprovals: a.approvals === b.approvals,
    sameRules: a.rules?.digest === b.rules?.digest,
  };
  if (options.json) printJson({ runs: [a.runId, b.runId], ...same, ...result });
  else {
    const changed = [...worse, ...better];
    const rows = changed
      .slice(0, 30)
      .map((pair) => [
        visible(pair.scenario),
        ...[pair.before, pair.after].map(({ passed, judged }) => `${passed}/${judged}`),
      ]);
    print(
      `first   ${visible(a.runId)}, ${agentText(a.agent)}: ${rateText(before)}`,
      ...climbSentences(a).map(indented),
      `second  ${visible(b.runId)}, ${agentText(b.agent)}: ${rateText(after)}`,
      ...climbSentences(b).map(indented),
      ...differenceLines(a, b),
      '',
      table(
        ['measure', 'first', 'second', 'change'],
        measureRows(result).map((row) => [row.name, row.first, row.second, row.meaning]),
      ),
      ...(rows.length > 0 ? ['', table(['scenario', 'first', 'second'], rows)] : []),
      '',
      ...comparisonLines(result),
    );
  }
  return verdict === 'regression' ? EXIT.failed : EXIT.ok;
}
