import type { Command } from 'commander';
import { InputError, messageOf, ServerError } from '../../../events/errors.ts';
import { subjectOf } from '../../../machines/guard/binding.ts';
import { gateOf } from '../../../machines/guard/gate.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import type { Conversation } from '../../../snapshots/conversation.ts';
import { entryOf, readConfig } from '../../connectors/config.ts';
import { noSuchWrite } from '../../connectors/gate.ts';
import { type FormatCommand, nextStep } from '../../connectors/mcp/advice.ts';
import { GuardedConnector } from '../../connectors/mcp/guarded-connector.ts';
import { bindingNow } from '../../guard/gate.ts';
import { when } from '../../reports/scope.ts';
import { personOf } from '../approver.ts';
import { confirms } from '../confirm.ts';
import { EXIT } from '../exit.ts';
import { commandFormatter, usualConfig } from '../format-command.ts';
import { print, printJson, visible } from '../output.ts';
import { type CommonOptions, live, withStore } from '../store.ts';
import { table } from '../table.ts';

type Options = CommonOptions & {
  config?: string;
  by?: string;
  tools?: string;
  for?: number;
  yes?: boolean;
  add?: boolean;
};
type Invocation = { guarded: GuardedConnector; options: Options; formatCommand: FormatCommand; id: string };

const VERBS: Record<string, (invocation: Invocation) => Promise<number>> = { status, check, enable, reopen };

/**
 * Runs `connector status`, `check`, `enable` or `reopen`. These are the subcommands that need the connector's tools.
 */
export default async function connector(...given: unknown[]): Promise<number> {
  // Commander passes the command last.
  const command = given.at(-1) as Command;
  const [name, id = ''] = command.args;
  const options = command.opts<Options>();
  const config = await readConfig(options.config ?? usualConfig());
  const entries = name === undefined ? config.entries : [entryOf(config, name)];
  const formatCommand = commandFormatter(options, config.file);
  return withStore(live(options), true, async (store) => {
    const all = entries.map((entry) => ({ guarded: new GuardedConnector(entry, store), options, formatCommand, id }));
    const [first] = all;
    const running = name === undefined || !first ? statusOfAll(all, options) : (VERBS[command.name()] ?? status)(first);
    return running.finally(() => Promise.all(all.map(({ guarded }) => guarded.close())));
  });
}

/**
 * The gate's status, and the next step towards live writes. Without `--tools`, that step is for the tools that have been
 * rehearsed or enabled.
 */
async function statusWithAdvice({ guarded, options, formatCommand }: Invocation) {
  const offered = await guarded.open();
  const gate = await offered.guard.gate.status();
  const before = await guarded.look((state) => gateOf(state).context.enabled.map(({ tool }) => tool));
  const begun = gate.tools.filter(({ name, rehearsed }) => rehearsed || before.includes(name)).map(({ name }) => name);
  const wanted = options.tools ? toolsOf(options) : begun;
  const step = gate.tools.length > 0 ? nextStep(guarded.name, gate, wanted, formatCommand) : undefined;
  const everRehearsed = await guarded.look((state) => gateOf(state).context.rehearsed.map(({ tool }) => tool));
  const changed = gate.tools.filter(({ name, rehearsed }) => !rehearsed && everRehearsed.includes(name));
  const warnings = [...offered.warnings, ...changed.map(({ name }) => changedSinceRehearsal(name))];
  return { name: guarded.name, ...gate, missing: step?.missing ?? null, next: step?.command ?? null, warnings };
}

const changedSinceRehearsal = (tool: string) =>
  `${tool} was rehearsed with another schema or entry. If "env" or "headers" take variables, give them the same values here as the proxy has.`;

const toolsOf = ({ tools = '' }: Options) => tools.split(',').flatMap((tool) => tool.trim() || []);
const advice = ({ missing, next }: { missing: string | null; next: string | null }) =>
  next ? [`Missing: ${missing}.`, `Next: ${next}`].map(visible) : [];

const statusOrReason = (invocation: Invocation) =>
  statusWithAdvice(invocation).catch(async (error) => {
    const { guarded } = invocation;
    if (!(error instanceof ServerError)) throw error;
    const { value } = await guarded.look(gateOf);
    const state = value === 'dryRun' ? 'in dry run' : value;
    throw new ServerError(`${guarded.name} is ${state}, and its tools cannot be listed. ${error.message}`);
  });

async function status(invocation: Invocation): Promise<number> {
  const found = await statusOrReason(invocation);
  if (invocation.options.json) printJson(found);
  else print(statusText(found));
  return EXIT.ok;
}

/** A server that cannot be started hides no other. */
async function statusOfAll(invocations: Invocation[], { json }: Options): Promise<number> {
  const all = await Promise.all(
    invocations.map((each) =>
      statusOrReason(each).catch((error) => ({ name: each.guarded.name, error: messageOf(error) })),
    ),
  );
  if (json) printJson(all);
  else print(all.map((found) => ('error' in found ? visible(found.error) : statusText(found))).join('\n\n'));
  return all.some((found) => 'error' in found) ? EXIT.unjudged : EXIT.ok;
}

function statusText(found: Awaited<ReturnType<typeof statusWithAdvice>>): string {
  const until = found.until && when(found.until);
  const state = {
    'dry-run': 'in dry run: an approved write is recorded, and not sent',
    live: `live until ${until}, for the enabled tools`,
    lapsed: `lapsed since ${until}: writes of the tools that were live are refused`,
    disabled: 'disabled: writes are refused',
  }[found.state];
  const rows = found.tools.map(({ name, rehearsed, checked, enabled, state, until }) => [
    visible(name),
    ...[rehearsed, checked, enabled].map((has) => (has ? 'yes' : 'no')),
    until ? `live until ${when(until)}` : state === 'refused' ? 'refused' : 'in dry run',
  ]);
  const tools = rows.length > 0 ? table(['write', 'dry run', 'checked', 'enabled', 'now'], rows) : 'It has no writes.';
  const notes = [...found.warnings.map(visible), ...advice(found)];
  return [`${visible(found.name)} is ${state}.`, '', tools, ...(notes.length > 0 ? ['', ...notes] : [])].join('\n');
}

async function check(invocation: Invocation): Promise<number> {
  const { ok, probes } = await (await invocation.guarded.open()).guard.gate.check();
  const after = await statusWithAdvice(invocation);
  if (invocation.options.json) printJson({ ok, probes, ...after });
  else {
    print(...probes.map(({ name, passed, detail }) => visible(`${passed ? 'passed' : 'FAILED'}  ${name}: ${detail}`)));
    print(...advice(after));
  }
  return ok ? EXIT.ok : EXIT.failed;
}

async function enable(invocation: Invocation): Promise<number> {
  const { guarded, options } = invocation;
  const { gate } = (await guarded.open()).guard;
  const [tools, forMs = 0] = [toolsOf(options), options.for];
  const before = await statusWithAdvice(invocation);
  const writes = before.tools.map(({ name }) => name);
  const unknownName = tools.find((name) => !writes.includes(name));
  if (unknownName !== undefined) throw new InputError(noSuchWrite(unknownName, writes));
  const ready = tools.every((name) =>
    before.tools.some((tool) => tool.name === name && tool.rehearsed && tool.checked),
  );
  const scope = visible(
    `${tools.join(', ')} of ${guarded.name} until ${when(new Date(Date.now() + forMs).toISOString())}`,
  );
  const refuse = (code: string, message: string, next = { missing: before.missing, next: before.next }) => {
    if (options.json) printJson({ ok: false, code, message, ...next });
    console.error([`interlock: ${visible(message)}`, ...advice(next)].join('\n'));
    return EXIT.failed;
  };

  if (!options.yes && (!ready || !(await confirms(`Send approved writes for real: ${scope}? [y/N] `)))) {
    if (!ready) return refuse('illegal_transition', 'The gate stays as it is.');
    const message = "The gate stays as it is without a person's yes. Answer at a terminal, or add --yes.";
    return refuse('illegal_transition', message, { missing: null, next: null });
  }
  const decided = await gate.enable({ tools, forMs, by: personOf(options), add: options.add });
  if (!decided.ok && decided.code !== 'illegal_transition') throw new InputError(decided.message);
  if (!decided.ok) return refuse(decided.code, decided.message);
  if (options.json) printJson({ ok: true, ...(await statusWithAdvice(invocation)) });
  else print(`Live: ${scope}. Each write still needs its approval.`);
  return EXIT.ok;
}

/** Opens a new request for a write that was refused or is done. The proxy never does that by itself. */
async function reopen({ guarded, options, formatCommand, id }: Invocation): Promise<number> {
  const approval = await guarded.approval(id);
  if (!approval) throw new InputError(`${guarded.name} has no approval "${id}". Use the id in the refusal.`);
  const scope = JSON.parse(approval.scope);
  const { guard, connector } = await guarded.openUnderRootsOf(scope);
  const tool = connector.tools.find(({ name }) => name === approval.tool);
  // Once the binding has changed, calling the tool asks again by itself, unless the write is done.
  const needsReopening = (state: Conversation) => {
    const now = tool && bindingNow(state, { ...tool, gated: true }, approval.scope);
    const isDone = writeOf(state, subjectOf(approval)).value === 'done';
    return isDone || (now?.schema === approval.schema && now.dryRun === approval.dryRun);
  };
  if (!tool || !(await guarded.look(needsReopening, { approval: id })))
    throw new InputError(`${approval.tool} or its gate has changed since ${id}. Have the assistant call it again.`);
  const asked = await guard.agent.requestApproval(tool.name, scope);
  if (!asked.ok) throw new InputError(asked.message);
  const next = formatCommand('approvals', 'grant', asked.approval.id);
  if (options.json) printJson({ ...asked, next });
  else print(`Approval ${asked.approval.id} is ${asked.approval.state}, for the same call as ${id}.`, `Next: ${next}`);
  return EXIT.ok;
}
