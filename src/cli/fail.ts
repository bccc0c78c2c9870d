import { CommanderError } from 'commander';
import { InputError, LogError, ServerError, StoreError } from '../../events/errors.ts';
import { damageText } from '../reports/results.ts';
import { EXIT } from './exit.ts';
import { printJson, visible } from './output.ts';

/** Prints what went wrong, and returns the exit code. */
export function fail(error: unknown): number {
  const usage = error instanceof CommanderError;
  if (usage && error.code === 'commander.help') return EXIT.usage;
  const expected = [InputError, StoreError, LogError, ServerError].some((kind) => error instanceof kind);
  let message = `This is a bug in Interlock: ${error instanceof Error ? error.stack : error}`;
  if (usage)
    message = `${error.message.replace(/^error: |\.$/g, '').replaceAll('\n', ' ')}. Add --help to see what it takes.`;
  else if (error instanceof LogError) message = damageText(error);
  else if (expected && error instanceof Error) message = error.message;

  console.error(`interlock: ${message.split('\n').map(visible).join('\n')}`);
  if (process.argv.includes('--json')) printJson({ ok: false, error: message });
  return usage || (expected && !(error instanceof ServerError)) ? EXIT.usage : EXIT.unjudged;
}
