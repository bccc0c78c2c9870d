import type { Command } from 'commander';
import { whole } from '../values.ts';
import {
  AT,
  command,
  JUDGE_MODEL,
  JUDGE_URL,
  JUNIT,
  MIN_LEVEL,
  MIN_PASS,
  MIN_UNAIDED,
  PRICES,
  WORLD,
  withAgentOptions,
} from './shared.ts';

export function addResultCommands(program: Command): void {
  command(program, 'runs', 'list runs, newest first', () => import('../commands/runs.ts'));

  command(
    program,
    'report <run>',
    'show a run again; <run> is an id, or "latest"',
    () => import('../commands/report.ts'),
  )
    .option(...JUNIT)
    .option(...MIN_PASS)
    .option(...MIN_LEVEL)
    .option(...MIN_UNAIDED)
    .option(...PRICES);

  command(
    program,
    'show <run> [episode]',
    'print a transcript; <run> may also be an export or a conversation',
    () => import('../commands/show.ts'),
  )
    .option(...WORLD)
    .option('--at <seq>', 'stop at this event, and show the machines and the world there', AT);

  command(
    program,
    'view [run]',
    'read runs and conversations in a browser; [run] may also be an export or a conversation',
    () => import('../commands/view.ts'),
  )
    .option('--live', 'open the store of live work, with an inbox of approvals to decide')
    .option('--by <name>', 'who decides in the inbox (default: your user name)')
    .option('--out <file>', 'write one offline HTML page, and serve nothing')
    .option('--port <n>', 'the port on 127.0.0.1 (default: a free one)', whole(0, 65_535))
    .option('--origin <url>', 'also answer requests that come through your own tunnel at this https:// address')
    .option(...WORLD);

  command(
    program,
    'replay <run>',
    "decide a run, an export or a conversation again by today's rules",
    () => import('../commands/replay.ts'),
  ).option(...WORLD);

  withAgentOptions(
    command(
      program,
      'fork <run> <episode>',
      'play an episode on from one of its turns, as a new run',
      () => import('../commands/fork.ts'),
    ),
  )
    .requiredOption('--at <seq>', 'any event of the turn to play again', AT)
    .option(...JUNIT);

  command(
    program,
    'regrade <run> [scenarios...]',
    "grade a run or an export by today's graders, as a new run; [scenarios] are files whose stages you have changed",
    () => import('../commands/regrade.ts'),
  )
    .option(...WORLD)
    .option(...JUDGE_URL)
    .option(...JUDGE_MODEL)
    .option(...JUNIT)
    .option(...MIN_PASS)
    .option(...MIN_LEVEL)
    .option(...MIN_UNAIDED);
}
