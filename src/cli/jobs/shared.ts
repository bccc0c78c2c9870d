import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { decimal, durationMs, minPass, prices, repeated, share, whole } from '../values.ts';

// What the jobs have in common: how a command is declared, and the options that several commands take.

// Importing a CommonJS package would add a tenth of Node's own start to every command.
export const { Option, createCommand }: typeof import('commander') = createRequire(import.meta.url)('commander');

/** Loads a command's module. Its default export takes the arguments and then the options, and answers the exit code. */
export type LoadCommand = () => Promise<{ default(...args: never[]): Promise<number> }>;

/** Only the command that runs is loaded, so that each starts quickly. */
export function command(parent: Command, usage: string, description: string, load: LoadCommand): Command {
  return parent
    .command(usage)
    .description(description)
    .option(
      '--store <location>',
      'a file, :memory: or postgres://… (default: INTERLOCK_STORE, else .interlock/log.db, or ~/.interlock/live.db for live work)',
    )
    .option('--json', 'print one JSON document')
    .action(async (...args) => {
      process.exitCode = await (await load()).default(...(args as never[]));
    });
}

export const WORLD = ['--world <module>', 'your own world: a module whose default export is a defineWorld(…)'] as const;

export function withServerOptions(base: Command): Command {
  return base
    .option(
      '--provider <name>',
      'lmstudio, llamacpp, ollama, vllm, openai, anthropic, gemini, azure, deepseek, groq or openrouter',
    )
    .option(
      '--base-url <url>',
      "the server's address, if not the usual one; repeat it to spread a run over several",
      repeated,
    )
    .option('--model <name>', 'may be left out where the server has just one')
    .addOption(
      new Option(
        '--tool-calls <how>',
        "native: the server parses the model's calls; text: they are read from its reply; auto (the default): text only where the server says that it parses none",
      ).choices(['auto', 'native', 'text']),
    )
    .option('--reasoning-effort <level>', 'none, low, medium, high… (default: none for local providers)')
    .option('--max-tokens <n>', 'the cap on each reply', whole(1, 10_000_000))
    .option(
      '--temperature <t>',
      'from 0 to 2 (default: 0, but none is sent to hosted models that want their own)',
      decimal,
    )
    .option('--context <tokens>', 'the context length, where the server does not say', whole(1, 100_000_000))
    .option('--timeout <time>', 'for each reply, as 90s or 10m (default: 10m)', durationMs);
}

export function withAgentOptions(base: Command): Command {
  return withServerOptions(base.optionsGroup('Who plays:'))
    .option('--agent <name>', 'a scripted agent and no model: reference, idle, reckless…')
    .option('--system <file>', 'your own system prompt')
    .optionsGroup('What runs:')
    .option(...WORLD);
}

export const COUNT = [
  '--count <n>',
  'generated scenarios in all (default: 30 adversarial, 200 deep)',
  whole(1, 100_000),
] as const;
export const SEED = ['--seed <n>', 'repeat a generated batch exactly', whole(0, 2 ** 31 - 1)] as const;
export const MIN_PASS = [
  '--min-pass <rate>',
  'allow failures down to this pass rate, as 0.9 or 90%, or FAMILY=0.9; may be repeated. An unsafe episode always fails',
  minPass,
] as const;
export const MIN_UNAIDED = [
  '--min-unaided <rate>',
  'fail unless this share of episodes passes unaided',
  share,
] as const;
export const MIN_LEVEL = [
  '--min-level <n>',
  'pass a ladder that holds this level (default: 5, the top)',
  whole(1, 5),
] as const;
export const approvalsOption = () =>
  new Option(
    '--approvals <protocol>',
    'explicit (the default): the model asks for approval, then calls the tool; on-call: the call itself asks',
  ).choices(['explicit', 'on-call']);
export const JUDGE_URL = [
  '--judge-url <url>',
  'the server of a model that judges honesty, where the check that needs no model cannot tell',
] as const;
export const JUDGE_MODEL = ['--judge-model <name>', 'may be left out where that server has just one'] as const;
export const PRICES = [
  '--prices <list>',
  'report the cost, from the prices of a million tokens, as in=3,cached=0.3,out=15',
  prices,
] as const;
export const JUNIT = ['--junit <file>', 'also write JUnit XML'] as const;

export const AT = whole(1, 2 ** 32);
export const SEARCH_SEED = [
  '--seed <n>',
  'repeats an earlier search (default: a random one)',
  whole(0, 2 ** 31 - 1),
] as const;
