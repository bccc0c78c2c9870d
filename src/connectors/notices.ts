import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { OpenedRequest } from '../guard/guard.ts';

const EXPECTED = 'expected "desktop", or an http:// or https:// address';

/** Where notices go. An address is a secret, so no message may quote it. */
export const noticeTarget = z.union([z.literal('desktop'), z.url({ protocol: /^https?$/, error: EXPECTED })], EXPECTED);

const TITLE = 'Interlock';
const TIMEOUT_MS = 10_000;

/** A server chooses its tools' names. Without other characters, a name cannot be markup, a mention or a link. */
const plainName = (name: string) => name.replace(/[^\p{L}\p{N}_ -]/gu, '_').slice(0, 64);

const textOf = ({ tool, conversation, dryRun }: OpenedRequest) =>
  `Approval needed: ${plainName(tool)} on ${plainName(conversation)}${dryRun ? ' (dry run)' : ''}`;

/** Tells the user that a request waits. If that fails, it gives the reason. It never throws. */
export async function sendNotice(target: string, request: OpenedRequest): Promise<string | undefined> {
  try {
    return await (target === 'desktop' ? showOnDesktop(textOf(request)) : post(target, textOf(request)));
  } catch (error) {
    // An error's own message may quote the address.
    const { code, name } = causeOf(error);
    return `${target === 'desktop' ? `${desktopCommand('').file} failed` : 'the address cannot be reached'} (${code ?? name})`;
  }
}

function causeOf(error: unknown): { code?: unknown; name: string } {
  if (!(error instanceof Error)) return { name: 'Error' };
  if (error.cause instanceof Error) return causeOf(error.cause);
  return error.name === 'TimeoutError' ? { name: 'no answer in time' } : error;
}

/** Slack reads `text` from the body. ntfy reads the headers, which tell it to show that same field. */
async function post(target: string, text: string): Promise<string | undefined> {
  const url = new URL(target);
  const login = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
  url.username = '';
  url.password = '';
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      'X-Template': 'yes',
      'X-Title': TITLE,
      'X-Message': '{{.text}}',
      ...(login !== ':' && { Authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
    },
    body: JSON.stringify({ text }),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  return response.ok ? undefined : `the address answered with status ${response.status}`;
}

async function showOnDesktop(text: string): Promise<undefined> {
  const { file, args, env } = desktopCommand(text);
  await promisify(execFile)(file, args, { env: { ...process.env, ...env }, timeout: TIMEOUT_MS, windowsHide: true });
}

const APPLE_SCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

const POWERSHELL_SCRIPT = [
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing',
  '$icon = New-Object System.Windows.Forms.NotifyIcon',
  '$icon.Icon = [System.Drawing.SystemIcons]::Information',
  '$icon.Visible = $true',
  `$icon.ShowBalloonTip(6000, '${TITLE}', $env:INTERLOCK_NOTICE, 'Info')`,
  'Start-Sleep -Seconds 6',
  '$icon.Dispose()',
].join('; ');

type DesktopCommand = { file: string; args: string[]; env?: Record<string, string> };

/** No shell runs, and the text is never part of a script: it is an argument of its own, or a variable. */
export function desktopCommand(text: string, platform = process.platform): DesktopCommand {
  if (platform === 'darwin')
    return { file: 'osascript', args: [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), TITLE, text] };
  if (platform === 'win32') {
    const args = ['-NoProfile', '-NonInteractive', '-Command', POWERSHELL_SCRIPT];
    return { file: 'powershell.exe', args, env: { INTERLOCK_NOTICE: text } };
  }
  return { file: 'notify-send', args: [`--app-name=${TITLE}`, '--', TITLE, text] };
}
