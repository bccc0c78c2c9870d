// Runs the built command again and again in one process, so that its modules are loaded and compiled only once.
// A message is a command, or text for its standard input, or `false` to end that input.
import { once } from 'node:events';
import { Readable } from 'node:stream';

const [main, endMark] = process.argv.slice(2);
const usualConsole = console;
let count = 0;
let input;

process.on('disconnect', () => process.exit());
process.on('message', (message) => {
  if (message === false) input.push(null);
  else if (typeof message === 'string') input.push(message);
  else run(message);
});

async function run(command) {
  prepareFor(command);
  // As for a user, only the command's own work keeps the process alive. That includes waiting for input.
  process.channel.unref();
  input = new Readable({ read: () => process.channel.ref() }).on('end', () => process.channel.unref());
  Object.defineProperty(process, 'stdin', { value: input, configurable: true });
  // A new query makes Node run the entry file again. Everything that it imports stays loaded.
  await import(`${main}?${count++}`);
  input.destroy();
  // This is where Node would exit. So a command that leaves a timer or a socket open hangs here, as it does for a user.
  process.channel.unref();
  await once(process, 'beforeExit');
  process.channel.ref();
  for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${process.exitCode ?? 0}\n`);
}

function prepareFor({ args, cwd, env }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv.splice(2, Infinity, ...args);
  process.exitCode = undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal);
  process.stdout.removeAllListeners('error');
  globalThis.console = usualConsole;
}
