import type { Command } from 'commander';
import { durationMs } from '../values.ts';
import { command, type LoadCommand, SEARCH_SEED, WORLD } from './shared.ts';

const CONFIG = ['--config <file>', 'a JSON file with the usual "mcpServers" map'] as const;
const BY = ['--by <name>', 'who decides (default: your user name)'] as const;

export function addGuardingCommands(program: Command): void {
  addMcp(program);
  addApprovals(program);
  addConnector(program);
  addRules(program);
}

function addMcp(program: Command): void {
  const mcp = command(program, 'mcp', 'guard real tools, as an MCP server on stdio', () => import('../commands/mcp.ts'))
    .option(...CONFIG)
    .option('--client <id>', 'offer only the servers of this client; mcp setup adds it where it is needed')
    .option(
      '--wait <time>',
      "how long a call waits for a decision (default: INTERLOCK_WAIT, else the config's, else 45s)",
    )
    .option('--notify <where>', 'tell of each new request: "desktop", or a URL to POST to (default: $INTERLOCK_NOTIFY)')
    .allowExcessArguments(false);
  command(
    mcp,
    'setup [client-config]',
    "put your MCP clients' servers behind the guard; with no file, it finds them",
    () => import('../commands/mcp-setup.ts'),
  )
    .option('--out <file>', 'the config to write (default: ~/.interlock/mcp.json)')
    .option('--yes', "accept the proposed reads, and edit the client's file, without asking")
    .option('--undo', "put the servers back in the client's file");
}

function addApprovals(program: Command): void {
  const approvals = program.command('approvals').description('grant, edit or reject the writes that wait for you');
  const approvalsCommand = (usage: string, description: string, load: LoadCommand) =>
    command(approvals, usage, description, load).option('--conversation <name>', 'just this conversation or connector');
  const decision = (usage: string, description: string) =>
    approvalsCommand(usage, description, () => import('../commands/approvals-decide.ts'))
      .option(...BY)
      .option('--reason <text>', 'is recorded, and shown to the model');

  approvalsCommand(
    'list',
    'pending and granted approvals, and writes of unknown outcome',
    () => import('../commands/approvals-list.ts'),
  );
  approvalsCommand('watch', 'decide at a prompt as they arrive', () => import('../commands/approvals-watch.ts')).option(
    ...BY,
  );
  decision('grant <id>', 'allow one exact write');
  approvalsCommand(
    'edit <id>',
    'change a pending write in your editor, and grant that',
    () => import('../commands/approvals-edit.ts'),
  )
    .option('--scope <json>', 'all of the changed arguments, in place of an editor')
    .option(...BY)
    .option('--reason <text>', 'is recorded');
  decision('reject <id>', 'refuse a pending approval');
  decision('revoke <id>', 'take a grant back');
  decision('resolve <id>', 'settle a write of unknown outcome')
    .option('--applied', 'it did land')
    .option('--not-applied', 'it did not land');
  decision('fresh <resource>', 'clear staleness that no tool can');
}

function addConnector(program: Command): void {
  const connector = program
    .command('connector')
    .description("take a connector's tools from dry run to live, or stop them");
  const GATE_CONFIG = [CONFIG[0], "the proxy's config (default: ~/.interlock/mcp.json)"] as const;
  const gate = (usage: string, description: string) =>
    command(connector, usage, description, () => import('../commands/connector.ts')).option(...GATE_CONFIG);
  const closingGate = (usage: string, description: string) =>
    command(connector, usage, description, () => import('../commands/connector-shut.ts'))
      .option(...GATE_CONFIG)
      .option(...BY);

  gate('status [name]', 'say what going live still needs, for one connector or all');
  gate('check <name>', 'fuzz the rules over its tools, with nothing sent');
  gate('enable <name>', 'send its approved writes for real')
    .requiredOption('--tools <a,b>', 'the writes to enable, in place of any earlier ones')
    .requiredOption('--for <time>', 'how long, as 12h or 7d', durationMs)
    .option('--add', 'leave the other writes as they are')
    .option('--yes', 'do not ask')
    .option(...BY);
  closingGate('disable <name>', 'refuse its writes at once');
  closingGate('reset <name>', 'go back to dry run').option('--tools <a,b>', 'just these writes');
  gate('reopen <name> <id>', 'ask again for a write that was rejected or revoked');
}

function addRules(program: Command): void {
  const rules = program.command('rules').description('your own rules: what runs without asking, and what never does');

  command(rules, 'init [file]', 'write rules to start from', () => import('../commands/rules-init.ts')).option(
    '--domain <name>',
    "your company's mail domain, such as corp.com",
  );
  const checkingRules = (usage: string, description: string, load: LoadCommand) =>
    command(rules, usage, description, load)
      .option(CONFIG[0], "take the tools from the proxy's config (default: ~/.interlock/mcp.json, if it exists)")
      .option(WORLD[0], 'take them from a world\'s module, or from "assistant", the built-in world')
      .option(...SEARCH_SEED)
      .option('--out <dir>', 'where to save each way past a never (default: .interlock/fuzz)');
  checkingRules(
    'check <file>',
    'find mistakes, and search for a way past each never',
    () => import('../commands/rules-check.ts'),
  );
  checkingRules(
    'set <file>',
    'check rules, and put them in force for live work',
    () => import('../commands/rules-set.ts'),
  ).option(...BY);
  command(rules, 'show', 'the rules in force, with their counts and states', () => import('../commands/rules-show.ts'));
  command(
    rules,
    'reset <name>',
    "return a rule's count and state to their start",
    () => import('../commands/rules-reset.ts'),
  )
    .option(...BY)
    .option('--conversation <name>', 'just in this conversation or connector');
  command(
    rules,
    'try <file> [run]',
    'say what these rules would have decided in live work, or in a run, an export or a conversation',
    () => import('../commands/rules-try.ts'),
  );
  command(
    rules,
    'suggest [run]',
    'print narrow rules that cover what a person keeps granting',
    () => import('../commands/rules-suggest.ts'),
  );
}
