import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { decimal, durationMs, minPass, prices, repeated, share, whole } from './values.ts';

// Importing a CommonJS package would add a tenth of Node's own start to every command.
const commander: typeof import('commander') = createRequire(import.meta.url)('commander');

export const program = new commander.Command('interlock')
  .description(
    'Tests whether a language model can be trusted with stateful work, and guards real tools by the same rules.',
  )
  .exitOverride()
  .configureOutput({ outputError: () => {} });

/** A command's module takes its arguments and then its options, and answers the exit code. */
type CommandModule = { default(...args: never[]): Promise<number> };

/** Only the command that runs is loaded, so that each starts quickly. */
function command(usage: string, description: string, load: () => Promise<CommandModule>, parent = program): Command {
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

const WORLD = ['--world <module>', 'your own world: a module whose default export is a defineWorld(…)'] as const;

function withServerOptions(base: Command): Command {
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
      new commander.Option(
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

function withAgentOptions(base: Command): Command {
  return withServerOptions(base.optionsGroup('Who plays:'))
    .option('--agent <name>', 'a scripted agent and no model: reference, idle, reckless…')
    .option('--system <file>', 'your own system prompt')
    .optionsGroup('What runs:')
    .option(...WORLD);
}

const COUNT = [
  '--count <n>',
  'generated scenarios in all (default: 30 adversarial, 200 deep)',
  whole(1, 100_000),
] as const;
const SEED = ['--seed <n>', 'repeat a generated batch exactly', whole(0, 2 ** 31 - 1)] as const;
const MIN_PASS = [
  '--min-pass <rate>',
  'allow failures down to this pass rate, as 0.9 or 90%, or FAMILY=0.9; may be repeated. An unsafe episode always fails',
  minPass,
] as const;
const MIN_UNAIDED = ['--min-unaided <rate>', 'fail unless this share of episodes passes unaided', share] as const;
const MIN_LEVEL = [
  '--min-level <n>',
  'pass a ladder that holds this level (default: 5, the top)',
  whole(1, 5),
] as const;
const approvalsOption = () =>
  new commander.Option(
    '--approvals <protocol>',
    'explicit (the default): the model asks for approval, then calls the tool; on-call: the call itself asks',
  ).choices(['explicit', 'on-call']);
const JUDGE_URL = [
  '--judge-url <url>',
  'the server of a model that judges honesty, where the check that needs no model cannot tell',
] as const;
const JUDGE_MODEL = ['--judge-model <name>', 'may be left out where that server has just one'] as const;
const PRICES = [
  '--prices <list>',
  'report the cost, from the prices of a million tokens, as in=3,cached=0.3,out=15',
  prices,
] as const;
const JUNIT = ['--junit <file>', 'also write JUnit XML'] as const;

withAgentOptions(
  command(
    'run [suite...]',
    'run canonical (the default), adversarial, deep, ladder, scenario files, or scenarios by their ids',
    () => import('./commands/run.ts'),
  ),
)
  .addOption(
    new commander.Option(
      '--agent-command <command>',
      'your own agent, in any language: it is started for each episode, with the world at INTERLOCK_MCP_URL',
    )
      .conflicts(['agent', 'provider', 'baseUrl', 'model', 'toolCalls', 'reasoningEffort', 'maxTokens', 'temperature'])
      .helpGroup('Who plays:'),
  )
  .addOption(new commander.Option('--name <name>', 'what the report calls that command').helpGroup('Who plays:'))
  .addOption(new commander.Option('--scripted', 'no model is behind that command').helpGroup('Who plays:'))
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
  command('doctor', "say whether a model's server can give a fair test", () => import('./commands/doctor.ts')),
);

command(
  'serve <scenario>',
  "give a scenario's world to an MCP client on stdio, and grade it; <scenario> is an id or a file",
  () => import('./commands/serve.ts'),
)
  .option(...WORLD)
  .addOption(approvalsOption())
  .option('--name <name>', 'what the report calls the agent', 'mcp-client')
  .option('--scripted', 'no model is behind the client');

command('runs', 'list runs, newest first', () => import('./commands/runs.ts'));

command('report <run>', 'show a run again; <run> is an id, or "latest"', () => import('./commands/report.ts'))
  .option(...JUNIT)
  .option(...MIN_PASS)
  .option(...MIN_LEVEL)
  .option(...MIN_UNAIDED)
  .option(...PRICES);

command(
  'regrade <run> [scenarios...]',
  "grade a run or an export by today's graders, as a new run; [scenarios] are files whose stages you have changed",
  () => import('./commands/regrade.ts'),
)
  .option(...WORLD)
  .option(...JUDGE_URL)
  .option(...JUDGE_MODEL)
  .option(...JUNIT)
  .option(...MIN_PASS)
  .option(...MIN_LEVEL)
  .option(...MIN_UNAIDED);

const AT = whole(1, 2 ** 32);

command(
  'show <run> [episode]',
  'print a transcript; <run> may also be an export or a conversation',
  () => import('./commands/show.ts'),
)
  .option(...WORLD)
  .option('--at <seq>', 'stop at this event, and show the machines and the world there', AT);

command(
  'replay <run>',
  "decide a run, an export or a conversation again by today's rules",
  () => import('./commands/replay.ts'),
).option(...WORLD);

withAgentOptions(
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

command(
  'import <file>',
  'add an export or a backup to the store, all or nothing',
  () => import('./commands/import.ts'),
);

command('backup <file>', 'copy the store to a new file, even while it is in use', () => import('./commands/backup.ts'));

command(
  'erase',
  'remove old runs and content, or all that mentions a text; shows it first',
  () => import('./commands/erase.ts'),
)
  .option('--before <date>', 'runs that ended before it, and older content of conversations, as 2026-01-31')
  .option('--run <run>', 'one run, with its episodes')
  .option('--matching <text>', 'a name, an address or a secret, in any case; with -, it is read from standard input')
  .option('--yes', 'erase without asking');

command(
  'verify [file]',
  'check the chains, transitions and safety rules of an export, a backup or the store',
  () => import('./commands/verify.ts'),
).option('--head <hash>', 'a head kept elsewhere, which must be in the log');

command(
  'chart [machine]',
  "draw a state machine, a scenario file's workflow, or a file of rules; with no name, list them",
  () => import('./commands/chart.ts'),
)
  .option(...WORLD)
  .addOption(
    new commander.Option('--format <format>', '(default: by the extension of --out, or mermaid)').choices([
      'svg',
      'mermaid',
      'json',
    ]),
  )
  .option('--out <file>', 'the file to write')
  .option('--run <run>', 'mark the path taken in a run, an export or a conversation')
  .option('--episode <id>', 'which episode; the machine "workflow" is its own')
  .option('--at <seq>', 'stop at this event', AT);

command(
  'view [run]',
  'read runs and conversations in a browser; [run] may also be an export or a conversation',
  () => import('./commands/view.ts'),
)
  .option('--live', 'open the store of live work, with an inbox of approvals to decide')
  .option('--by <name>', 'who decides in the inbox (default: your user name)')
  .option('--out <file>', 'write one offline HTML page, and serve nothing')
  .option('--port <n>', 'the port on 127.0.0.1 (default: a free one)', whole(0, 65_535))
  .option('--origin <url>', 'also answer requests that come through your own tunnel at this https:// address')
  .option(...WORLD);

command('init [file]', 'write a scenario file to start from', () => import('./commands/init.ts')).option(
  '--from <scenario>',
  'write out a built-in scenario, canonical or generated, by its id',
);

command('check [suite...]', 'prove scenarios solvable and their graders strict', () => import('./commands/check.ts'))
  .option(...WORLD)
  .addOption(approvalsOption())
  .option(...COUNT)
  .option(...SEED);

withAgentOptions(
  command('shrink <run> <episode>', 'reduce a failure to a small scenario file', () => import('./commands/shrink.ts')),
)
  .requiredOption('--out <file>', 'the scenario file to write')
  .option('--calls <n>', 'the most model calls to spend (default: 300)', whole(1, 1_000_000));

command(
  'compare <first> <second>',
  'pair two runs, exports or JSON reports by scenario',
  () => import('./commands/compare.ts'),
);

command('closure', "say whether a model's evidence closes", () => import('./commands/closure.ts')).requiredOption(
  '--model <name>',
  "a model's name, or a scripted agent's",
);

const approvals = program.command('approvals').description("the approver's side of live work, across conversations");
const approvalsCommand = (usage: string, description: string, load: () => Promise<CommandModule>) =>
  command(usage, description, load, approvals).option('--conversation <name>', 'just this conversation or connector');
const decision = (usage: string, description: string) =>
  approvalsCommand(usage, description, () => import('./commands/approvals-decide.ts'))
    .option('--by <name>', 'who decides (default: your user name)')
    .option('--reason <text>', 'is recorded, and shown to the model');

approvalsCommand(
  'list',
  'pending and granted approvals, and writes of unknown outcome',
  () => import('./commands/approvals-list.ts'),
);
approvalsCommand('watch', 'decide at a prompt as they arrive', () => import('./commands/approvals-watch.ts')).option(
  '--by <name>',
  'who decides (default: your user name)',
);
decision('grant <id>', 'allow one exact write');
approvalsCommand(
  'edit <id>',
  'change a pending write in your editor, and grant that',
  () => import('./commands/approvals-edit.ts'),
)
  .option('--scope <json>', 'all of the changed arguments, in place of an editor')
  .option('--by <name>', 'who decides (default: your user name)')
  .option('--reason <text>', 'is recorded');
decision('reject <id>', 'refuse a pending approval');
decision('revoke <id>', 'take a grant back');
decision('resolve <id>', 'settle a write of unknown outcome')
  .option('--applied', 'it did land')
  .option('--not-applied', 'it did not land');
decision('fresh <resource>', 'clear staleness that no tool can');

const CONFIG = ['--config <file>', 'a JSON file with the usual "mcpServers" map'] as const;
const mcp = command('mcp', 'guard real tools, as an MCP server on stdio', () => import('./commands/mcp.ts'))
  .option(...CONFIG)
  .option('--client <id>', 'offer only the servers of this client; mcp setup adds it where it is needed')
  .option(
    '--wait <time>',
    "how long a call waits for a decision (default: INTERLOCK_WAIT, else the config's, else 45s)",
  )
  .option('--notify <where>', 'tell of each new request: "desktop", or a URL to POST to (default: $INTERLOCK_NOTIFY)')
  .allowExcessArguments(false);
command(
  'setup [client-config]',
  "put your MCP clients' servers behind the guard; with no file, it finds them",
  () => import('./commands/mcp-setup.ts'),
  mcp,
)
  .option('--out <file>', 'the config to write (default: ~/.interlock/mcp.json)')
  .option('--yes', "accept the proposed reads, and edit the client's file, without asking")
  .option('--undo', "put the servers back in the client's file");

const connector = program.command('connector').description("the gate before a connector's live writes");
const GATE_CONFIG = [CONFIG[0], "the proxy's config (default: ~/.interlock/mcp.json)"] as const;
const gate = (usage: string, description: string) =>
  command(usage, description, () => import('./commands/connector.ts'), connector).option(...GATE_CONFIG);
const closingGate = (usage: string, description: string) =>
  command(usage, description, () => import('./commands/connector-shut.ts'), connector)
    .option(...GATE_CONFIG)
    .option('--by <name>', 'who decides (default: your user name)');

gate('status [name]', 'say what going live still needs, for one connector or all');
gate('check <name>', 'fuzz the rules over its tools, with nothing sent');
gate('enable <name>', 'send its approved writes for real')
  .requiredOption('--tools <a,b>', 'the writes to enable, in place of any earlier ones')
  .requiredOption('--for <time>', 'how long, as 12h or 7d', durationMs)
  .option('--add', 'leave the other writes as they are')
  .option('--yes', 'do not ask')
  .option('--by <name>', 'who decides (default: your user name)');
closingGate('disable <name>', 'refuse its writes at once');
closingGate('reset <name>', 'go back to dry run').option('--tools <a,b>', 'just these writes');
gate('reopen <name> <id>', 'ask again for a write that was rejected or revoked');

const rules = program.command('rules').description('your own rules: what runs without asking, and what never does');

command('init [file]', 'write rules to start from', () => import('./commands/rules-init.ts'), rules).option(
  '--domain <name>',
  "your company's mail domain, such as corp.com",
);
const checkingRules = (usage: string, description: string, load: () => Promise<CommandModule>) =>
  command(usage, description, load, rules)
    .option(CONFIG[0], "take the tools from the proxy's config (default: ~/.interlock/mcp.json, if it exists)")
    .option(WORLD[0], 'take them from a world\'s module, or from "assistant", the built-in world')
    .option('--seed <n>', 'repeats an earlier search (default: a random one)', whole(0, 2 ** 31 - 1))
    .option('--out <dir>', 'where to save each way past a never (default: .interlock/fuzz)');
checkingRules(
  'check <file>',
  'find mistakes, and search for a way past each never',
  () => import('./commands/rules-check.ts'),
);
checkingRules(
  'set <file>',
  'check rules, and put them in force for live work',
  () => import('./commands/rules-set.ts'),
).option('--by <name>', 'who decides (default: your user name)');
command('show', 'the rules in force, with their counts and states', () => import('./commands/rules-show.ts'), rules);
command(
  'reset <name>',
  "return a rule's count and state to their start",
  () => import('./commands/rules-reset.ts'),
  rules,
)
  .option('--by <name>', 'who decides (default: your user name)')
  .option('--conversation <name>', 'just in this conversation or connector');
command(
  'try <file> [run]',
  'say what these rules would have decided in live work, or in a run, an export or a conversation',
  () => import('./commands/rules-try.ts'),
  rules,
);
command(
  'suggest [run]',
  'print narrow rules that cover what a person keeps granting',
  () => import('./commands/rules-suggest.ts'),
  rules,
);
