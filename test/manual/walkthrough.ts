import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { MAIN, startWarm } from '../cli/warm-command.ts';
import { scratchFolder } from '../events/locations.ts';
import { ROOT, read } from './pages.ts';

const APPROVAL_ID = /a_[0-9a-f]{16}/g;

/** A folder that stands for a built clone. It is the reader's home folder too. */
export function clone() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  const { type, scripts } = JSON.parse(read('package.json'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type, scripts }));
  symlinkSync(ROOT, join(folder, 'node_modules/agent-interlock'));
  for (const path of ['node_modules/zod', 'dist', 'test']) symlinkSync(join(ROOT, path), join(folder, path));
  return folder;
}

/**
 * Follows a page as a reader would, and gives the commands that did not exit with 0.
 *
 * A block with `title="NAME"` is saved as that file, and a `diff` block edits it. Each line of an `sh` block is run. In a
 * `console` block, each `$` line is run, and must print the lines below it. There, `…` stands for any text, and an approval's
 * id for the id that this reader gets. A command with `--provider` is sent to `modelUrl`.
 */
export async function follow(page, { home = clone(), modelUrl } = {}) {
  const ids = new Map();
  const withOwnIds = (shown) => shown.replace(APPROVAL_ID, (id) => ids.get(id) ?? id);
  const failed = [];
  let cwd = home;

  async function type(command, shown) {
    // These install and test the project, which has already happened when this test runs.
    if (/^npm (install|link|test)\b/.test(command)) return;
    if (command.startsWith('cd ')) {
      cwd = join(cwd, command.slice(3));
      return;
    }
    const server = command.includes('--provider') ? ` --base-url ${modelUrl}` : '';
    const { code, stdout, stderr } = await run(withOwnIds(command) + server, cwd, home);
    if (code !== 0) failed.push(`${command}: ${code}${code === 1 ? '' : ` ${stderr}`}`);
    if (shown === undefined) return;
    const [id] = shown.match(APPROVAL_ID) ?? [];
    if (id && !ids.has(id)) ids.set(id, stdout.match(APPROVAL_ID)?.[0]);
    expect(stdout, `${command}\n${stderr}`).toMatch(patternOf(withOwnIds(shown)));
  }

  const blocks = read(page).matchAll(/^```(\w*)(?: title="(.+?)")?\n(.*?)^```$/gms);
  for (const [, language, title, body] of blocks) {
    if (title) save(join(cwd, title), language, body);
    else if (language === 'sh') for (const command of commandsIn(body)) await type(command);
    else if (language === 'console')
      for (const [, command, shown] of body.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) await type(command, shown);
    else throw new Error(`${page} has a ${language} block that this test would not run. Give it a title.`);
  }
  return failed;
}

const commandsIn = (script) =>
  script
    .replace(/ +#.*/g, '')
    .trim()
    .split(/\n| && /);

function save(file, language, body) {
  if (language !== 'diff') return writeFileSync(file, body);
  const [, removed, added] = /^-(.*)\n\+(.*)\n$/.exec(body);
  const before = readFileSync(file, 'utf8');
  expect(before).toContain(removed);
  writeFileSync(file, before.replace(removed, added));
}

/** A `…` on a line of its own stands for any lines, and within a line for any part of that line. */
function patternOf(shown) {
  const literal = (part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const lines = shown.split('\n').slice(0, -1);
  const parts = lines.map((line) => (line === '…' ? '(?:.*\n)*?' : `${line.split('…').map(literal).join('.*')}\n`));
  // The rest of a paragraph may follow a final `…`.
  return new RegExp(`^${parts.join('')}${lines.at(-1)?.endsWith('…') ? '' : '$'}`);
}

/** A command that needs no input and ends by itself can use a process that has loaded the program already. */
function run(command, cwd, home) {
  const env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: home,
    NO_COLOR: '1',
    npm_config_update_notifier: 'false',
  };
  const [program, ...args] = command.split(' ');
  const needsShell = program !== 'interlock' || ['view', 'mcp'].includes(args[0]);
  return needsShell ? runInShell(command, { cwd, env }) : startWarm(args, { cwd, env }).ended;
}

/** It answers yes to each question, and stops the viewer once that has printed its address. */
async function runInShell(command, settings) {
  const child = spawn(command.replace(/^interlock /, `exec node "${MAIN}" `), { shell: true, ...settings });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.on('error', () => {}).end('y\n'.repeat(3));
  if (command.startsWith('interlock view')) child.stdout.once('data', () => child.kill('SIGINT'));
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}
