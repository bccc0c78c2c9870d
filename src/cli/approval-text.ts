import { DateTime } from 'luxon';
import colors from 'picocolors';
import type { Json } from '../../events/json.ts';
import type { ApprovalView, Precedent, UnknownWrite } from '../../snapshots/approvals.ts';
import { readInstant } from '../guard/instant.ts';
import { visible } from './output.ts';

type Placed = { conversation: string };

const local = (ms: number) =>
  DateTime.fromMillis(ms, { locale: 'en-US' }).toFormat("ccc d LLL yyyy, HH:mm:ss 'UTC'ZZ").replace(':00 UTC', ' UTC');
const when = (iso: string) => local(Date.parse(iso));

export function approvalText(
  { id, tool, scope, state, expiresAt, history, dryRun, conversation }: ApprovalView & Placed,
  timed = true,
): string {
  const minutes = Math.max(0, Math.round((Date.parse(expiresAt) - Date.now()) / 60_000));
  return [
    `${colors.bold(id)}  ${colors.bold(visible(tool))} on ${visible(conversation)}, ${state}${dryRun ? ', dry run: nothing will be sent' : ''}`,
    ...scopeLines(scope),
    ...(timed ? [colors.dim(`  expires ${when(expiresAt)}, in ${minutes} min`)] : []),
    ...history.flatMap(precedentLines).map(colors.yellow),
  ].join('\n');
}

export const unknownText = ({ id, tool, scope, startedAt, conversation }: UnknownWrite & Placed): string =>
  [
    `${colors.bold(id)}  ${colors.bold(visible(tool))} on ${visible(conversation)}, outcome unknown: it may have landed`,
    ...scopeLines(scope),
    colors.dim(`  started ${when(startedAt)}`),
  ].join('\n');

function precedentLines(earlier: Precedent): string[] {
  if (earlier.kind === 'write') {
    const state = earlier.state === 'running' ? 'is running' : 'may have landed';
    return [
      `  ! write ${earlier.id} of this tool ${state}, with`,
      ...scopeLines(earlier.scope).map((line) => `  ${line}`),
    ];
  }
  const { state, at, by, reason, dryRun } = earlier;
  const what = state !== 'used' ? state : dryRun ? 'rehearsed in dry run' : 'ALREADY DONE';
  return [
    visible(`  ! the same call was ${what} before (${when(at)}${by ? `, ${by}` : ''})${reason ? `: ${reason}` : ''}`),
  ];
}

/** Every field, uncut. Texts are quoted line by line, so that none can pose as another field or as our own words. */
function scopeLines(value: Json, path = ''): string[] {
  if (typeof value === 'object' && value !== null && Object.keys(value).length > 0) {
    const name = (key: string) =>
      Array.isArray(value) ? `[${key}]` : `${path && '.'}${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)}`;
    return Object.entries(value).flatMap(([key, item]) => scopeLines(item, path + name(key)));
  }
  const label = `  ${visible(path || 'no arguments')}: `;
  if (typeof value !== 'string') return [label + JSON.stringify(value)];
  const instant = value.length < 80 ? readInstant(value) : undefined;
  if (typeof instant === 'number') return [`${label}${local(instant)} ${colors.dim(visible(JSON.stringify(value)))}`];
  return value.split(/(?<=\n)/).map((line, index) => (index === 0 ? label : '      ') + visible(JSON.stringify(line)));
}
