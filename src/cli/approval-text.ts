import colors from 'picocolors';
import type { Json } from '../../events/json.ts';
import type { ApprovalView, HistoryEntry, UnknownWrite } from '../../snapshots/approvals.ts';
import { precedentText, scopeFields, when } from '../reports/scope.ts';
import { visible } from './output.ts';

type InConversation = { conversation: string };

export function approvalText(
  { id, tool, scope, state, expiresAt, history, dryRun, conversation }: ApprovalView & InConversation,
  showExpiry = true,
): string {
  const minutes = Math.max(0, Math.round((Date.parse(expiresAt) - Date.now()) / 60_000));
  return [
    `${colors.bold(id)}  ${colors.bold(visible(tool))} on ${visible(conversation)}, ${state}${dryRun ? ', dry run: nothing will be sent' : ''}`,
    ...scopeLines(scope),
    ...(showExpiry ? [colors.dim(`  expires ${when(expiresAt)}, in ${minutes} min`)] : []),
    ...history.flatMap(precedentLines).map(colors.yellow),
  ].join('\n');
}

export const unknownText = ({ id, tool, scope, startedAt, conversation }: UnknownWrite & InConversation): string =>
  [
    `${colors.bold(id)}  ${colors.bold(visible(tool))} on ${visible(conversation)}, outcome unknown: it may have landed`,
    ...scopeLines(scope),
    colors.dim(`  started ${when(startedAt)}`),
  ].join('\n');

const precedentLines = (earlier: HistoryEntry): string[] => [
  `  ! ${precedentText(earlier)}`,
  ...(earlier.kind === 'write' ? scopeLines(earlier.scope).map((line) => `  ${line}`) : []),
];

const scopeLines = (scope: Json): string[] =>
  scopeFields(scope).flatMap(({ path, lines, time }) =>
    lines.map((line, index) =>
      index > 0 ? `      ${line}` : `  ${path}: ${time ? `${time} ${colors.dim(line)}` : line}`,
    ),
  );
