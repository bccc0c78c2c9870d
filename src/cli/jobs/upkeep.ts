import type { Command } from 'commander';
import { whole } from '../values.ts';
import { AT, command, Option, SEARCH_SEED, WORLD } from './shared.ts';

export function addSafetyCommands(program: Command): void {
  command(
    program,
    'fuzz',
    'search for a sequence of actions that breaks a safety rule',
    () => import('../commands/fuzz.ts'),
  )
    .option('--commands <n>', 'how many to try (default: 20000)', whole(1, 1e10))
    .option(...SEARCH_SEED)
    .option('--canaries', 'also break each rule and each named guard in turn, and require the fuzzer to notice')
    .option('--exhaustive', 'also visit every state of the machines, within stated bounds')
    .option('--out <dir>', 'where to save counterexamples (default: .interlock/fuzz, and none of canaries)');

  command(
    program,
    'chart [machine]',
    "draw a state machine, a scenario file's workflow, or a file of rules; with no name, list them",
    () => import('../commands/chart.ts'),
  )
    .option(...WORLD)
    .addOption(
      new Option('--format <format>', '(default: by the extension of --out, or mermaid)').choices([
        'svg',
        'mermaid',
        'json',
      ]),
    )
    .option('--out <file>', 'the file to write')
    .option('--run <run>', 'mark the path taken in a run, an export or a conversation')
    .option('--episode <id>', 'which episode; the machine "workflow" is its own')
    .option('--at <seq>', 'stop at this event', AT);
}

export function addStoreCommands(program: Command): void {
  command(
    program,
    'export <run>',
    'write a run or a conversation as JSON Lines',
    () => import('../commands/export.ts'),
  ).requiredOption('--out <file>', 'the file to write');

  command(
    program,
    'import <file>',
    'add an export or a backup to the store, all or nothing',
    () => import('../commands/import.ts'),
  );

  command(
    program,
    'backup <file>',
    'copy the store to a new file, even while it is in use',
    () => import('../commands/backup.ts'),
  );

  command(
    program,
    'erase',
    'remove old runs and content, or all that mentions a text; shows it first',
    () => import('../commands/erase.ts'),
  )
    .option('--before <date>', 'runs that ended before it, and older content of conversations, as 2026-01-31')
    .option('--run <run>', 'one run, with its episodes')
    .option('--matching <text>', 'a name, an address or a secret, in any case; with -, it is read from standard input')
    .option('--yes', 'erase without asking');

  command(
    program,
    'verify [file]',
    'check the chains, transitions and safety rules of an export, a backup or the store',
    () => import('../commands/verify.ts'),
  ).option('--head <hash>', 'a head kept elsewhere, which must be in the log');
}
