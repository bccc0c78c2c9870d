#!/usr/bin/env node
import { program } from './program.ts';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const { code, exitCode } = Object(error);
  const helped = exitCode === 0 && String(code).startsWith('commander.');
  if (!helped) process.exitCode = (await import('./fail.ts')).fail(error);
}
