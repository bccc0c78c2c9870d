#!/usr/bin/env node
import { CommanderError } from 'commander';
import { program } from './program.ts';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const helped = error instanceof CommanderError && error.exitCode === 0;
  if (!helped) process.exitCode = (await import('./fail.ts')).fail(error);
}
