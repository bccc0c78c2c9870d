import { addGuardingCommands } from './jobs/guarding.ts';
import { addResultCommands } from './jobs/results.ts';
import { createCommand } from './jobs/shared.ts';
import { addScenarioCommands, addTestingCommands } from './jobs/testing.ts';
import { addSafetyCommands, addStoreCommands } from './jobs/upkeep.ts';

export const program = createCommand('interlock')
  .description(
    'Tests whether a language model can be trusted with stateful work, and guards real tools by the same rules.',
  )
  .exitOverride()
  .configureOutput({ outputError: () => {} })
  // The list of commands leaves out "[options]" and "[command]", to make room for the descriptions.
  .configureHelp({ subcommandTerm: (each) => `${each.name()} ${each.usage()}`.replace(/ \[(options|command)]/g, '') });

addTestingCommands(program.commandsGroup('Test a model:'));
addScenarioCommands(program.commandsGroup('Write and serve scenarios:'));
addResultCommands(program.commandsGroup('Look into recorded work:'));
addGuardingCommands(program.commandsGroup('Guard real tools:'));
addSafetyCommands(program.commandsGroup('Inspect the safety rules:'));
addStoreCommands(program.commandsGroup('Look after a store:'));
program.commandsGroup('Get help:').helpCommand('help [name]', "show a command's options");
