import type { MessageStructureObject as Part } from 'imapflow';
import PostalMime from 'postal-mime';
import { clip } from '../../../events/text.ts';
import { fetchEach } from './fetch.ts';
import { hasOwnWords, htmlToText } from './html.ts';
import type { Session } from './imap.ts';
import type { Message } from './messages.ts';
import { isForwardedInline, isMultipart, type Leaf, partsOf } from './parts.ts';
import { withWindowsCharacters } from './windows-1252.ts';

/** No more than this is fetched of one part, and attachments are never fetched. */
const PART_BYTES = 256 * 1024;

/** Without `isWhole`, some of the text was not fetched, or could not be read. */
export type Text = { body: string; isWhole: boolean };

/** The text of each message, as a person would see it. Messages of one folder and one shape take one command. */
export async function textsOf(session: Session, messages: Message[]): Promise<Map<Message, Text>> {
  const batches = new Map<string, Message[]>();
  for (const message of messages) {
    const shape = JSON.stringify([message.folder.path, sectionsOf(message)]);
    batches.set(shape, [...(batches.get(shape) ?? []), message]);
  }
  const texts = new Map<Message, Text>();
  for (const batch of batches.values()) {
    const fetched = await fetchParts(session, batch);
    for (const message of batch) texts.set(message, await textOf(message, fetched.get(message.uid)));
  }
  return texts;
}

const sectionsOf = (message?: Message): string[] =>
  partsOf(message?.structure)
    .texts.filter((leaf) => !isForwardedInline(leaf))
    .flatMap(({ section, plainForm }) => (plainForm ? [section, plainForm.section] : section));

async function fetchParts(session: Session, batch: Message[]) {
  const [first] = batch;
  const bodyParts = sectionsOf(first).map((key) => ({ key, maxLength: PART_BYTES }));
  const uids = batch.map(({ uid }) => uid);
  const rows =
    first && bodyParts.length > 0 ? await fetchEach(session, { folder: first.folder, uids }, { bodyParts }) : [];
  return new Map(rows.map(({ uid, bodyParts }) => [uid, bodyParts]));
}

async function textOf({ structure }: Message, fetched?: Map<string, Buffer>): Promise<Text> {
  const { texts, hasMoreTexts } = partsOf(structure);
  const pieces: Text[] = [];
  for (const leaf of texts) {
    const piece = await pieceOf(leaf, fetched);
    if (leaf.plainForm && !hasOwnWords(piece.body)) pieces.push(await pieceOf(leaf.plainForm, fetched));
    pieces.push(piece);
  }
  return {
    body: pieces.flatMap(({ body }) => body || []).join('\n\n'),
    isWhole: !hasMoreTexts && pieces.every(({ isWhole }) => isWhole),
  };
}

async function pieceOf(leaf: Leaf, fetched?: Map<string, Buffer>): Promise<Text> {
  if (isForwardedInline(leaf)) return { body: forwardedHeading(leaf), isWhole: true };
  const bytes = fetched?.get(leaf.section);
  if (isMultipart(leaf)) return undivided(leaf, bytes);
  const body = bytes && (await decoded(leaf, bytes).catch(() => undefined));
  return { body: body ?? '', isWhole: !leaf.size || (body !== undefined && leaf.size <= PART_BYTES) };
}

/** A multipart in which the server found nothing. If its boundary does open a part, it really is empty. */
async function undivided({ parameters }: Part, bytes?: Buffer): Promise<Text> {
  if (bytes?.includes(`--${parameters?.boundary}\r\n`)) return { body: '', isWhole: true };
  const body = bytes && (await decoded({ type: 'text/plain' }, bytes).catch(() => undefined));
  return { body: body ?? '', isWhole: false };
}

function forwardedHeading({ envelope = {} }: Part): string {
  const { from: [sender] = [], date, subject } = envelope;
  const fields = {
    From: [sender?.name, sender?.address].filter(Boolean).join(' '),
    Date: date && new Date(date).toJSON(),
    Subject: subject,
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${clip(value, 200)}` : []));
  return ['[forwarded message]', ...lines].join('\n');
}

async function decoded({ type, parameters = {}, encoding = '7bit' }: Part, bytes: Buffer): Promise<string> {
  // Mail that claims to be ASCII often is not. With no charset named, the parser works it out.
  const settings = Object.entries(parameters)
    .filter(([name, value]) => /^(charset|format|delsp)=(?!(us-)?ascii$)[\w.:-]+$/i.test(`${name}=${value}`))
    .map(([name, value]) => `; ${name}="${value}"`);
  const header = `Content-Type: ${type}${settings.join('')}\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n`;
  const { text = '', html } = await PostalMime.parse(Buffer.concat([Buffer.from(header), bytes]));
  return withWindowsCharacters(html === undefined ? text : htmlToText(html)).trim();
}
