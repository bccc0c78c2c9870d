import type { AgentInfo } from '../../../events/model-events.ts';
import { type Closure, closureOf } from '../../../snapshots/closure.ts';
import { assistant } from '../../assistant/world.ts';
import { closureText, NO_PERMIT } from '../../reports/results.ts';
import { loadRuns } from '../../scenarios/suites/history.ts';
import { type AgentOptions, flagOf, withRecordedDefaults } from '../agent.ts';
import type { CommandOptions } from '../agent-command.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, quoted, visible } from '../output.ts';
import { type CommonOptions, storeArgument, storeExists, withStore } from '../store.ts';

export default async function closure(options: CommonOptions & { model: string }): Promise<number> {
  const { model } = options;
  const named = storeExists(options)
    ? await withStore(options, false, (store) => loadRuns(store, ({ agent }) => agent.name === model))
    : [];
  // A script must never stand in for a model of the same name.
  const scripted =
    named.length > 0
      ? named.every(({ settings }) => settings.agent.kind === 'scripted')
      : Object.hasOwn(assistant.agents ?? {}, model);
  const agent = { kind: scripted ? 'scripted' : 'model', name: model } as const;
  const { next, ...evidence } = closureOf(named.filter(({ settings }) => settings.agent.kind === agent.kind));
  const command = next && commandFor(next, scripted ? { agent: model } : { provider: 'PROVIDER', model }, options);
  const { closed, counted, excluded } = evidence;

  if (options.json) printJson({ agent, ...evidence, next: command, note: NO_PERMIT });
  else {
    print(
      closureText(agent, evidence),
      ...counted.map((id) => `  counted   ${visible(id)}`),
      ...excluded.map(({ runId, reason }) => visible(`  excluded  ${runId}  ${reason}`)),
      command ? `Next: ${visible(command)}` : '30 of 30 bounds the failure rate only below about 10%.',
      NO_PERMIT,
    );
  }
  return closed ? EXIT.ok : EXIT.failed;
}

const optionsOf = (agent: AgentInfo): AgentOptions & CommandOptions =>
  agent.command ? { agentCommand: 'COMMAND', name: agent.name } : withRecordedDefaults(agent, {});

function commandFor(
  { suite, settings }: NonNullable<Closure['next']>,
  withNoRuns: AgentOptions,
  { store }: CommonOptions,
): string {
  const approvals = settings?.approvals === 'on-call' ? settings.approvals : undefined;
  if (settings?.agent.kind === 'model' && !settings.agent.settings && !settings.agent.command) {
    const protocol = approvals ? `approvals: '${approvals}', ` : '';
    return `evaluate({ scenarios: '${suite}', ${protocol}${settings.rules ? 'rules, ' : ''}… }), with the same name and store`;
  }
  const { timeout: _, ...options } = settings ? optionsOf(settings.agent) : withNoRuns;
  const system = settings?.system ? 'FILE' : undefined;
  const rules = settings?.rules ? 'FILE' : undefined;
  const flags = Object.entries({ ...options, approvals, system, rules, store: store && storeArgument(store) });
  const words = flags.flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${flagOf(name)} ${quoted(String(each))}`),
  );
  if (settings?.agent.command && settings.agent.kind === 'scripted') words.push('--scripted');
  return ['interlock run', suite, ...words].join(' ');
}
