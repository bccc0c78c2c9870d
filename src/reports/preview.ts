import { type Json, type JsonObject, sameJson } from '../../events/json.ts';
import type { StoredPreview } from '../../events/preview.ts';
import { clip } from '../../events/text.ts';
import type { ApprovalView } from '../../snapshots/approvals.ts';
import { atMost, type Line, type Side, soft, warning } from './lines.ts';
import { recordChange, valueLines } from './record-change.ts';
import { briefValue, literal } from './scope.ts';
import { counted, visible } from './text.ts';
import { textChange, textLines } from './text-change.ts';

/** How much is shown of something that is deleted, or that is all there is to show. */
const MOST_LINES = 300;
const MOST_LINE_CHARS = 300;

/**
 * What a write will change, who will be told, and what is checked. `summary` says the same in a few lines. `newTexts`
 * maps each new text that `lines` shows to its name, so that a scope need not show it again.
 */
export type PreviewLines = { lines: Line[]; summary: Line[]; newTexts: Map<string, string> };

export function previewOf(approval: ApprovalView, zone?: string): PreviewLines {
  const { scope, preview } = approval;
  const checks = checkLines(approval);
  if (!preview) return { lines: checks, summary: checks.slice(0, 1), newTexts: new Map() };

  const { headline, lines, newTexts = new Map() } = changeOf(preview, scope, zone);
  // The title comes last, so that it cannot pass for our account of the change.
  const heading = (title: string): Line => ({ text: `Preview (${headline}): ${visible(title)}`, tone: 'heading' });
  const cut = preview.shortened?.cut ? [CUT] : [];
  return {
    lines: [
      heading(preview.title),
      ...lines,
      ...cut,
      ...mailLines(preview.notifies, (addresses) => addresses.map(literal).join(', ')),
      ...checks,
    ],
    summary: [heading(clip(preview.title, 100)), ...cut, ...mailLines(preview.notifies, briefValue)],
    newTexts: preview.shortened ? new Map() : newTexts,
  };
}

/** What is checked just before the write. */
export function checkLines({ preview, hasOldPreview, checkedReads = [] }: ApprovalView): Line[] {
  const reads = checkedReads.map(({ tool, args }) =>
    soft(`The write is stopped if this read gives another result: ${visible(tool)} ${briefValue(args)}`),
  );
  if (!preview)
    return reads.length > 0 ? [{ text: 'There is no preview of what this write will change.' }, ...reads] : [UNCHECKED];
  if (hasOldPreview) return [OLD_PREVIEW, ...reads];
  return preview.before === null ? reads : [soft('The write is stopped if someone else changes this first.'), ...reads];
}

const UNCHECKED = warning(
  'Nothing could be checked. There is no preview, and if someone else changes the same thing first, the write may still go ahead.',
);
const OLD_PREVIEW = warning(
  'This preview was taken for the earlier request, and may be out of date. If what it would replace has changed since, nothing is written.',
);
export const CUT = warning(
  'The preview was cut, because it is too large. The write may change more than is shown, and the last lines may be wrong.',
);

function mailLines(addresses: string[] | undefined, list: (addresses: string[]) => string): Line[] {
  if (!addresses) return [];
  if (addresses.length === 0) return [{ text: 'Nobody will be sent mail.' }];
  return [warning(`Mail will be sent to ${counted(addresses.length, 'address', 'addresses')}: ${list(addresses)}`)];
}

type DescribedChange = { headline: string; lines: Line[]; newTexts?: Map<string, string> };

/** A preview's change in a few words, and line by line. */
export function changeOf(
  { before, after, shortened }: StoredPreview,
  scope: JsonObject,
  zone?: string,
): DescribedChange {
  const skippedLines = shortened?.skippedLines;
  const excerpt = (side: Side, value: Json): Line[] => {
    const lines = typeof value === 'string' ? textLines(side, value, skippedLines) : valueLines(side, value, zone);
    return atMost(MOST_LINES, lines).map((line) => ({ ...line, text: clip(line.text, MOST_LINE_CHARS) }));
  };

  if (after === undefined)
    return before === null
      ? { headline: 'nothing is there now, and the result is not known', lines: [] }
      : { headline: 'this is there now, and the result is not known', lines: excerpt('kept', before) };
  if (sameJson(before, after)) {
    if (shortened?.cut) return { headline: 'no change in the part that was kept', lines: [] };
    return { headline: before === null ? 'no change, and nothing is there' : 'no change', lines: [] };
  }
  if (after === null) return { headline: 'this will be deleted', lines: excerpt('removed', before) };

  if (before === null && typeof after === 'string' && (shortened?.cut || after === ''))
    return { headline: 'this is new', lines: excerpt('added', after) };
  if (
    before === null &&
    typeof after !== 'string' &&
    [scope, ...Object.values(scope)].some((given) => sameJson(given, after))
  )
    return { headline: 'this is new, with the values above', lines: [] };

  const { inShort, ...shown } =
    typeof after === 'string' && (before === null || typeof before === 'string')
      ? { ...textChange(before ?? '', after, skippedLines), newTexts: new Map([[after, 'text']]) }
      : recordChange(before ?? undefined, after, zone);
  if (before === null) return { headline: 'this is new', ...shown };
  return { headline: shortened?.cut ? `${inShort} in the part that was kept` : inShort, ...shown };
}
