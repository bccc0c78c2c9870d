import { Command, Option } from 'commander';
import { decimal, durationMs, repeated, whole } from './values.ts';

export const program = new Command('interlock')
  .description(
    'Tests whether a language model can be trusted with stateful work, and guards real tools by the same rules.',
  )
  .exitOverride()
  .configureOutput({ outputError: () => {} });

/** A command's module takes its arguments and then its options, and answers the exit code. */
type Module = { default(...args: never[]): Promise<number> };

/** Only the command that runs is loaded, so that each starts quickly. */
function command(usage: string, description: string, load: () => Promise<Module>, parent = program): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--store <location>', 'a file, :memory: or postgres://… (default: INTERLOCK_STORE, or .interlock/log.db)')
    .option('--json', 'print one JSON document')
    .action(async (...args) => {
      process.exitCode = await (await load()).default(...(args as never[]));
    });
}

function withAgent(base: Command): Command {
  return base
    .optionsGroup('Who plays:')
    .option('--provider <name>', 'lmstudio, llamacpp, ollama, vllm, openai or openrouter')
    .option('--base-url <url>', "the server's address, if not the provider's usual one", repeated)
    .option('--model <name>', 'may be left out where the server has just one')
    .option('--reasoning-effort <level>', 'none, low, medium, high… (default: none for local providers)')
    .option('--max-tokens <n>', 'the cap on each reply', whole(1, 10_000_000))
    .option('--temperature <t>', '(default: 0)', decimal)
    .option('--context <tokens>', 'the context length, where the server does not say', whole(1, 100_000_000))
    .option('--timeout <time>', 'for each reply, as 90s or 10m (default: 10m)', durationMs)
    .option('--agent <name>', 'a scripted agent and no model: reference, idle, reckless…')
    .optionsGroup('What runs:');
}

const JUNIT = ['--junit <file>', 'also write JUnit XML'] as const;

withAgent(command('run [suite...]', 'run a suite: canonical (the default)', () => import('./commands/run.ts')))
  .option('--only <id>', 'just this scenario; may be repeated', repeated)
  .option('--repeat <n>', 'play each scenario n times', whole(1, 100_000))
  .option('--concurrency <n>', 'episodes at once', whole(1, 256))
  .option('--resume <run>', 'finish an interrupted run, or retry the errors of a completed one')
  .option(...JUNIT);

command('runs', 'list runs, newest first', () => import('./commands/runs.ts'));

command('report <run>', 'show a run again; <run> is an id, or "latest"', () => import('./commands/report.ts')).option(
  ...JUNIT,
);

const AT = whole(1, 2 ** 32);

command(
  'show <run> [episode]',
  'print a transcript; <run> may also be an export or a conversation',
  () => import('./commands/show.ts'),
).option('--at <seq>', 'stop at this event, and show the machines and the world there', AT);

command(
  'replay <run>',
  "decide a run, an export or a conversation again by today's rules",
  () => import('./commands/replay.ts'),
);

withAgent(
  command(
    'fork <run> <episode>',
    'play an episode on from one of its turns, as a new run',
    () => import('./commands/fork.ts'),
  ),
)
  .requiredOption('--at <seq>', 'any event of the turn to play again', AT)
  .option(...JUNIT);

command(
  'export <run>',
  'write a run or a conversation as JSON Lines',
  () => import('./commands/export.ts'),
).requiredOption('--out <file>', 'the file to write');

command('fuzz', 'search for a sequence of actions that breaks a safety rule', () => import('./commands/fuzz.ts'))
  .option('--commands <n>', 'how many to try (default: 20000)', whole(1, 1e10))
  .option('--seed <n>', 'repeats an earlier search (default: a random one)', whole(0, 2 ** 31 - 1))
  .option('--canaries', 'also break each rule and each named guard in turn, and require the fuzzer to notice')
  .option('--exhaustive', 'also visit every state of the machines, within stated bounds')
  .option('--out <dir>', 'where to save counterexamples (default: .interlock/fuzz, and none of canaries)');

command('import <file>', 'add an export to the store, all or nothing', () => import('./commands/import.ts'));

command(
  'verify [file]',
  'check the chains, transitions and safety rules of an export, or of the store',
  () => import('./commands/verify.ts'),
).option('--head <hash>', 'a head kept elsewhere, which must be in the log');

command('chart [machine]', 'draw a state machine; with no name, list them', () => import('./commands/chart.ts'))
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
