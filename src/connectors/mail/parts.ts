import type { MessageStructureObject as Part } from 'imapflow';
import { clip } from '../../domains/bounds.ts';

/** A message has no more parts of text than this, unless it was made to be a burden. */
const MOST_TEXTS = 8;

/** Sorts a message's parts into those that a mail program shows as its text, and those that it lists as attachments. */
export function partsOf(structure: Part | undefined): { texts: Part[]; attached: Part[] } {
  const shown = structure ? leavesOf(structure) : [];
  return {
    texts: shown.filter(isText).slice(0, MOST_TEXTS),
    attached: shown.filter((part) => !isText(part)),
  };
}

function leavesOf(part: Part): Part[] {
  if (!part.type.startsWith('multipart/')) return [part];
  const children = (part.childNodes ?? []).map(leavesOf);
  if (part.type !== 'multipart/alternative') return children.flat();
  // The last form is the sender's best, and the one that a person sees. Beside it there may be an invitation.
  const best = children.findLast((leaves) => leaves.some((leaf) => isText(leaf) && leaf.size));
  return [...(best ?? []), ...children.filter((leaves) => !leaves.some(isText)).flat()];
}

const fileNameOf = ({ dispositionParameters, parameters }: Part) => dispositionParameters?.filename ?? parameters?.name;

const isText = (part: Part): boolean =>
  /^text\/(plain|html)$/.test(part.type) && part.disposition !== 'attachment' && !fileNameOf(part);

/** `size` is the file's own, in bytes. The server gives that of its base64 form, which has 57 bytes in a line of 78. */
export function attachmentOf(part: Part): { name: string; size: number } {
  const { size = 0, encoding, envelope, type } = part;
  return {
    name: clip(fileNameOf(part) ?? envelope?.subject ?? type),
    size: encoding === 'base64' ? Math.floor((size * 57) / 78) : size,
  };
}
