import { InputError } from '../../events/errors.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Agent, World } from '../harness/world.ts';

export type CommandOptions = { agentCommand?: string; name?: string; scripted?: boolean; timeout?: number };

/** The agent that `--agent-command` names, if it is given. */
export async function chooseCommand(world: World, options: CommandOptions): Promise<Agent | undefined> {
  const { agentCommand, name, scripted, timeout } = options;
  if (agentCommand === undefined) {
    if (name === undefined && !scripted) return undefined;
    throw new InputError(
      `${scripted ? '--scripted' : '--name'} describes an --agent-command. Add one, or leave it out.`,
    );
  }
  if (agentCommand.trim() === '')
    throw new InputError('--agent-command is empty. Give one, such as "python agent.py".');
  if (name !== undefined) checkName(name);
  const { commandAgent } = await import('../harness/command/agent.ts');
  return commandAgent(world, agentCommand, { name, scripted, timeoutMs: timeout });
}

/** The agent of a run that a command played. The log does not hold the command, so the user gives it again. */
export async function resumedCommand(world: World, recorded: AgentInfo, { agentCommand }: CommandOptions) {
  const { kind, name, command } = recorded;
  if (!command && agentCommand === undefined) return undefined;
  if (!command) throw new InputError(`This run was played by ${name}, which is no command. Leave out --agent-command.`);
  const options = { agentCommand, name, scripted: kind === 'scripted', timeout: command.timeoutMs };
  const agent = agentCommand === undefined ? undefined : await chooseCommand(world, options);
  if (agent?.command?.digest === command.digest) return agent;
  const problem = agent ? 'this command is another' : 'a command is never stored';
  throw new InputError(`This run was played by ${name}, and ${problem}. Give the same --agent-command again.`);
}

export function checkName(name: string): void {
  if (!/^.{1,200}$/.test(name)) throw new InputError('--name takes 1 to 200 characters.');
}
