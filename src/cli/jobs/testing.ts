import type { Command } from 'commander';
import { durationMs, repeated, whole } from '../values.ts';
import {
  approvalsOption,
  COUNT,
  command,
  JUDGE_MODEL,
  JUDGE_URL,
  JUNIT,
  MIN_LEVEL,
  MIN_PASS,
  MIN_UNAIDED,
  Option,
  PRICES,
  SEED,
  WORLD,
  withAgentOptions,
  withServerOptions,
} from './shared.ts';

export function addTestingCommands(program: Command): void {
  withAgentOptions(
    command(
      program,
      'run [suite...]',
      'run canonical (the default), adversarial, deep, ladder, scenario files, or scenarios by their ids',
      () => import('../commands/run.ts'),
    ),
  )
    .addOption(
      new Option(
        '--agent-command <command>',
        'your own agent, in any language: it is started for each episode, with the world at INTERLOCK_MCP_URL',
      )
        .conflicts([
          'agent',
          'provider',
          'baseUrl',
          'model',
          'toolCalls',
          'reasoningEffort',
          'maxTokens',
          'temperature',
        ])
        .helpGroup('Who plays:'),
    )
    .addOption(new Option('--name <name>', 'what the report calls that command').helpGroup('Who plays:'))
    .addOption(new Option('--scripted', 'no model is behind that command').helpGroup('Who plays:'))
    .addOption(approvalsOption())
    .option('--rules <file>', 'play under your own rules, and report what they decided')
    .option('--only <id>', 'just this scenario or family; may be repeated', repeated)
    .option('--repeat <n>', 'play each scenario n times', whole(1, 100_000))
    .option(...COUNT)
    .option(...SEED)
    .option('--budget <time>', 'start no deep episode after this long (default: 8h)', durationMs)
    .option('--diagnostic', 'keep this run out of closure')
    .option(...MIN_PASS)
    .option(...MIN_LEVEL)
    .option(...MIN_UNAIDED)
    .option('--stop-early', 'stop as soon as the run is certain to fail, under --min-pass and the other gates')
    .option(...PRICES)
    .option(...JUDGE_URL)
    .option(...JUDGE_MODEL)
    .option(
      '--concurrency <n>',
      'episodes at once (default: the slots that each server says it has, or one)',
      whole(1, 256),
    )
    .option('--resume <run>', 'finish an interrupted run, or retry the errors of a completed one')
    .option(...JUNIT);

  withServerOptions(
    command(
      program,
      'doctor',
      "say whether a model's server can give a fair test",
      () => import('../commands/doctor.ts'),
    ),
  );

  command(
    program,
    'compare <first> <second>',
    'say whether the second run is worse than the first; each is a run, an export or a JSON report',
    () => import('../commands/compare.ts'),
  );

  command(
    program,
    'closure',
    'say whether a model has passed enough runs in a row',
    () => import('../commands/closure.ts'),
  ).requiredOption('--model <name>', "a model's name, or a scripted agent's");
}

export function addScenarioCommands(program: Command): void {
  command(program, 'init [file]', 'write a scenario file to start from', () => import('../commands/init.ts')).option(
    '--from <scenario>',
    'write out a built-in scenario, canonical or generated, by its id',
  );

  command(
    program,
    'check [suite...]',
    'prove that scenarios can be solved, and that mistakes fail them',
    () => import('../commands/check.ts'),
  )
    .option(...WORLD)
    .addOption(approvalsOption())
    .option(...COUNT)
    .option(...SEED);

  withAgentOptions(
    command(
      program,
      'shrink <run> <episode>',
      'reduce a failure to a small scenario file',
      () => import('../commands/shrink.ts'),
    ),
  )
    .requiredOption('--out <file>', 'the scenario file to write')
    .option('--calls <n>', 'the most model calls to spend (default: 300)', whole(1, 1_000_000));

  command(
    program,
    'serve <scenario>',
    "give a scenario's world to an MCP client on stdio, and grade it; <scenario> is an id or a file",
    () => import('../commands/serve.ts'),
  )
    .option(...WORLD)
    .addOption(approvalsOption())
    .option('--name <name>', 'what the report calls the agent', 'mcp-client')
    .option('--scripted', 'no model is behind the client');
}
