// Runs the built command again and again in one process, so that its modules are loaded and compiled only once.
import { once } from 'node:events';

const [main, endMark] = process.argv.slice(2);

for (let count = 0; ; count++) {
  const [{ args, cwd, env }] = await once(process, 'message');
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv.splice(2, Infinity, ...args);
  process.exitCode = undefined;
  process.stdout.removeAllListeners('error');

  // A new query makes Node run the entry file again. Everything that it imports stays loaded.
  await import(`${main}?${count}`);
  // This is where Node would exit. So a command that leaves a timer or a socket open hangs here, as it does for a user.
  await once(process, 'beforeExit');
  for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${process.exitCode ?? 0}\n`);
}
