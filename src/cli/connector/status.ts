import { messageOf, ServerError } from '../../../events/errors.ts';
import { gateOf } from '../../../machines/guard/gate.ts';
import { nextStep } from '../../connectors/mcp/advice.ts';
import { when } from '../../reports/scope.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';
import { table } from '../table.ts';

import { type ConnectorOptions, type Invocation, toolsOf } from './invocation.ts';

/**
 * The gate's status, and the next step towards live writes. Without `--tools`, that step is for the tools that have been
 * rehearsed or enabled.
 */
export async function statusWithAdvice({ guarded, options, formatCommand }: Invocation) {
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

export const adviceLines = ({ missing, next }: { missing: string | null; next: string | null }) =>
  next ? [`Missing: ${missing}.`, `Next: ${next}`].map(visible) : [];

const statusOrReason = (invocation: Invocation) =>
  statusWithAdvice(invocation).catch(async (error) => {
    const { guarded } = invocation;
    if (!(error instanceof ServerError)) throw error;
    const { value } = await guarded.look(gateOf);
    const state = value === 'dryRun' ? 'in dry run' : value;
    throw new ServerError(`${guarded.name} is ${state}, and its tools cannot be listed. ${error.message}`);
  });

export async function status(invocation: Invocation): Promise<number> {
  const found = await statusOrReason(invocation);
  if (invocation.options.json) printJson(found);
  else print(statusText(found));
  return EXIT.ok;
}

/** A server that cannot be started hides no other. */
export async function statusOfAll(invocations: Invocation[], { json }: ConnectorOptions): Promise<number> {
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
  const notes = [...found.warnings.map(visible), ...adviceLines(found)];
  return [`${visible(found.name)} is ${state}.`, '', tools, ...(notes.length > 0 ? ['', ...notes] : [])].join('\n');
}
