import { execFileSync } from 'node:child_process';

/** Opens a connector in a program in which loading one of these libraries throws "loaded". Gives what that printed. */
export function outputWithout(libraries, connector, options) {
  const hook = `export const resolve = (name, _, next) => ${libraries}.test(name) ? Promise.reject(new Error('loaded')) : next(name)`;
  const input = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const library = await import('agent-interlock');
    await library.${connector}(${JSON.stringify(options)}).catch(({ message }) => console.log(message));`;
  const cwd = new URL('../..', import.meta.url);
  return execFileSync(process.execPath, ['--input-type=module'], { input, cwd, encoding: 'utf8' });
}
