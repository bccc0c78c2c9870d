#!/usr/bin/env node
import { program } from './program.ts';

// It is not an error if a reader such as `head` closes the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// This is loaded only when a command runs, so that --help does not wait for it.
program.hook('preAction', async () => (await import('../../events/file-roles.ts')).keepInputsApart());

try {
  await program.parseAsync();
} catch (error) {
  const { code, exitCode } = Object(error);
  const printedHelp = exitCode === 0 && String(code).startsWith('commander.');
  if (!printedHelp) process.exitCode = (await import('./fail.ts')).fail(error);
}
