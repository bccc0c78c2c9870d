import type { MessageStructureObject as Part } from 'imapflow';
import { clip } from '../../domains/bounds.ts';

/** No more parts of text than this are read. */
const MOST_TEXTS = 12;

/** A part that is shown as one thing. `section` is its name in a FETCH, and `plainForm` is the same content as plain text. */
export type Leaf = Part & { section: string; plainForm?: Leaf };

/** Sorts a message's parts into those that a mail program shows as its text, and those that it lists as attachments. */
export function partsOf(structure: Part | undefined): { texts: Leaf[]; hasMoreTexts: boolean; attached: Leaf[] } {
  const shown = structure ? leavesOfMessage(structure, '') : [];
  const texts = shown.filter(isText);
  return {
    texts: texts.slice(0, MOST_TEXTS),
    hasMoreTexts: texts.length > MOST_TEXTS,
    attached: shown.filter((part) => !isText(part)),
  };
}

/** `prefix` is empty for the whole message, and is "2." for one that is forwarded as its second part. */
const leavesOfMessage = (body: Part, prefix: string): Leaf[] =>
  isMultipart(body) ? leavesOfMultipart(body, prefix, `${prefix}text`) : leavesOf(body, `${prefix}1`);

function leavesOf(part: Part, section: string): Leaf[] {
  if (isMultipart(part)) return leavesOfMultipart(part, `${section}.`, section);
  const [forwarded] = isForwardedInline(part) ? (part.childNodes ?? []) : [];
  return [{ ...part, section }, ...(forwarded ? leavesOfMessage(forwarded, `${section}.`) : [])];
}

function leavesOfMultipart(part: Part, prefix: string, section: string): Leaf[] {
  const { childNodes = [] } = part;
  // Where the boundary is wrong, a server reports no part or one empty part. The content is then read undivided.
  const isEmptyText = (child: Part) => child.type === 'text/plain' && isText(child) && !child.size;
  if (childNodes.length < 2 && childNodes.every(isEmptyText)) return [{ ...part, section }];
  const children = childNodes.map((child, at) => leavesOf(child, `${prefix}${at + 1}`));
  if (part.type !== 'multipart/alternative') return children.flat();
  // The last form is the sender's best, and the one that a person sees. Beside it there may be an invitation.
  const hasContent = (leaf: Leaf) => isText(leaf) && !!leaf.size;
  const best = children.findLast((leaves) => leaves.some(hasContent)) ?? children.flat().filter(isText);
  const plainForm = children.flat().find((leaf) => leaf.type === 'text/plain' && hasContent(leaf));
  const isOneText = best.filter(isText).length === 1;
  return [
    ...best.map((leaf) => (isOneText && leaf.type === 'text/html' ? { ...leaf, plainForm } : leaf)),
    ...children.filter((leaves) => !leaves.some(isText)).flat(),
  ];
}

export const isMultipart = ({ type }: Part): boolean => type.startsWith('multipart/');

export const isForwardedInline = (part: Part): boolean =>
  part.type === 'message/rfc822' && (part.disposition === 'inline' || !isFile(part));

const fileNameOf = ({ dispositionParameters, parameters }: Part) => dispositionParameters?.filename ?? parameters?.name;

const isFile = (part: Part): boolean => part.disposition === 'attachment' || !!fileNameOf(part);

const isText = (part: Part): boolean =>
  isForwardedInline(part) || (/^(text\/(plain|html)$|multipart\/)/.test(part.type) && !isFile(part));

/** `size` is the file's own, in bytes. The server gives that of its base64 form, which has 57 bytes in a line of 78. */
export function attachmentOf(part: Part): { name: string; size: number } {
  const { size = 0, encoding, envelope, type } = part;
  return {
    name: clip(fileNameOf(part) ?? envelope?.subject ?? type),
    size: encoding === 'base64' ? Math.floor((size * 57) / 78) : size,
  };
}
