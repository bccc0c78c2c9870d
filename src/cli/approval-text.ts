import type { JsonObject } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import type { ApprovalView, UnknownWrite } from '../../snapshots/approvals.ts';
import { earlierLines } from '../reports/earlier.ts';
import { atMost, indented, type Line, soft, warning } from '../reports/lines.ts';
import { previewOf } from '../reports/preview.ts';
import { referralLines } from '../reports/referral.ts';
import { briefLines, fieldLines, scopeFields, when } from '../reports/scope.ts';
import type { Status } from '../viewer/inbox/status.ts';
import { visible } from './output.ts';
import { fitsScreen, painted } from './screen.ts';

type Request = ApprovalView & { conversation: string };
type Write = UnknownWrite & { conversation: string };

/** A text of at most this many characters is quicker to read again than to look up. */
const SHORT_TEXT_CHARS = 80;
const MOST_BRIEF_FIELDS = 8;
const MOST_CALL_CHARS = 80;

/** An approval as an entry of a list. */
export function approvalText(approval: Request, { expiry = true } = {}): string {
  return painted([
    ...requestOf(approval).lines,
    ...indented([...(expiry ? [expiryLine(approval)] : []), ...earlierLines(approval)]),
  ]);
}

/**
 * An approval above a question. What happened earlier comes first, so that the request stands next to the question. If
 * that is more than a screen, it ends with a summary.
 */
export function approvalQuestionText(approval: Request): string {
  const { lines, summary } = requestOf(approval);
  const earlier = earlierLines(approval);
  const request = [...lines, ...indented([expiryLine(approval)])];
  const whole =
    earlier.length > 0 ? [{ text: 'Before you decide:' }, ...indented(earlier), BLANK, ...request] : request;
  const warnings = earlier.filter(({ tone }) => tone === 'warning');
  return painted(fitsScreen(whole) ? whole : [...whole, ...IN_SHORT, ...indented(warnings), ...summary]);
}

export const briefScopeText = (scope: JsonObject): string => painted(indented(briefScope(scope)));

export const unknownText = (write: Write): string => painted(unknownLines(write));

export function unknownQuestionText(write: Write, cause?: string): string {
  const why = cause === undefined ? [] : indented([warning(visible(cause))]);
  const whole = [...unknownLines(write), ...why];
  if (fitsScreen(whole)) return painted(whole);
  return painted([...whole, ...IN_SHORT, heading(write, UNKNOWN), ...indented(briefScope(write.scope)), ...why]);
}

/** What became of a granted call. It names the call, because another request may be on the screen by then. */
export function outcomeText({ id, tool, scope }: Pick<Request, 'id' | 'tool' | 'scope'>, status: Status): string {
  const fields = briefLines(Object.entries(scope)).map(({ text }) => text);
  const call = `${tool} (${clip(fields.join(', '), MOST_CALL_CHARS)})`;
  const text = visible(`Your earlier grant ${id}, ${call}: ${status.label.toUpperCase()}. ${status.text}`);
  return painted([status.stage === 'written' ? { text } : warning(text)]);
}

const GATE_SHUT = warning('The gate is shut, so this call cannot run. "interlock connector status" says why.');
const BLANK: Line = { text: '' };
const IN_SHORT: Line[] = [BLANK, { text: 'In short (scroll up for the whole):' }];
const UNKNOWN = 'outcome unknown: it may have landed';

function requestOf(approval: Request): { lines: Line[]; summary: Line[] } {
  const { scope, state, dryRun } = approval;
  const { lines, summary, newTexts } = previewOf(approval);
  const first = heading(approval, `${state}${dryRun ? ', dry run: nothing will be sent' : ''}`);
  const referral = [...referralLines(approval), ...(approval.gateShut ? [GATE_SHUT] : [])];
  return {
    lines: [first, ...indented([...scopeLines(scope, newTexts), ...lines, ...referral])],
    summary: [first, ...indented([...briefScope(scope), ...summary, ...atMost(MOST_BRIEF_FIELDS, referral)])],
  };
}

const unknownLines = (write: Write): Line[] => [
  heading(write, UNKNOWN),
  ...indented([...scopeLines(write.scope), soft(`started ${when(write.startedAt)}`)]),
];

const heading = ({ id, tool, conversation }: Request | Write, state: string): Line => ({
  text: visible(`${id}  ${tool} on ${conversation}, ${state}`),
  tone: 'heading',
});

function expiryLine({ expiresAt }: Request): Line {
  const minutes = Math.max(0, Math.round((Date.parse(expiresAt) - Date.now()) / 60_000));
  return soft(`expires ${when(expiresAt)}, in ${minutes} min`);
}

/** The whole scope. A long text that the preview shows is pointed to, so that nobody has to read it twice. */
function scopeLines(scope: JsonObject, newTexts = new Map<string, string>()): Line[] {
  const longTexts = [...newTexts].filter(([text]) => text.length > SHORT_TEXT_CHARS || /\n./s.test(text));
  const names = new Map(longTexts.map(([text, name]) => [scopeFields(text)[0]?.lines.join('\n'), name]));
  return scopeFields(scope).flatMap((field) => {
    const name = names.get(field.lines.join('\n'));
    if (name === undefined) return fieldLines(field);
    return [{ text: `${field.path}: (exactly the new ${name || 'value'} in the preview below)` }];
  });
}

const briefScope = (scope: JsonObject): Line[] => atMost(MOST_BRIEF_FIELDS, briefLines(Object.entries(scope)), 'field');
