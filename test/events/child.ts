import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const built = new URL('../../dist/events/stores/open-store.js', import.meta.url);

/** Runs `script` in a process of its own, under `wrapper` if given, with the built store open. Answers its output. */
export async function inChild(location, script, wrapper = []) {
  const source = `
    import { openStore } from ${JSON.stringify(built)};
    const store = await openStore(${JSON.stringify(location)});
    const row = (seq, json = '{}') => ({ stream: 's', seq, at: 0, type: 'noted', json, hash: 'ab'.repeat(32) });
    ${script}`;
  const [command, ...args] = [...wrapper, process.execPath, '--input-type=module', '-e', source];
  return (await promisify(execFile)(command, args, { timeout: 50_000 })).stdout;
}
