import { compile } from 'html-to-text';
import type { MessageStructureObject as Part } from 'imapflow';
import PostalMime from 'postal-mime';
import { clip } from '../../../events/text.ts';
import { fetchEach } from './fetch.ts';
import type { Session } from './imap.ts';
import type { Message } from './messages.ts';
import { partsOf } from './parts.ts';

/** No more than this is fetched of one part, and attachments are never fetched. */
const PART_BYTES = 256 * 1024;

/** Without `isWhole`, some of the text was not fetched, or could not be read. */
export type Text = { body: string; isWhole: boolean };

/** The text of each message, as a person would see it. Messages of one folder and one shape take one command. */
export async function textsOf(session: Session, messages: Message[]): Promise<Map<Message, Text>> {
  const batches = new Map<string, Message[]>();
  for (const message of messages) {
    const shape = JSON.stringify([message.folder.path, partsOf(message.structure).texts.map(keyOf)]);
    batches.set(shape, [...(batches.get(shape) ?? []), message]);
  }
  const texts = new Map<Message, Text>();
  for (const batch of batches.values()) {
    const fetched = await fetchParts(session, batch);
    for (const message of batch) texts.set(message, await textOf(message, fetched.get(message.uid)));
  }
  return texts;
}

const keyOf = ({ part = '1' }: Part): string => part;

async function fetchParts(session: Session, batch: Message[]) {
  const [first] = batch;
  const bodyParts = partsOf(first?.structure).texts.map((part) => ({ key: keyOf(part), maxLength: PART_BYTES }));
  const uids = batch.map(({ uid }) => uid);
  const rows =
    first && bodyParts.length > 0 ? await fetchEach(session, { folder: first.folder, uids }, { bodyParts }) : [];
  return new Map(rows.map(({ uid, bodyParts }) => [uid, bodyParts]));
}

async function textOf({ structure }: Message, fetched?: Map<string, Buffer>): Promise<Text> {
  const pieces: string[] = [];
  let isWhole = true;
  for (const part of partsOf(structure).texts) {
    const bytes = fetched?.get(keyOf(part));
    const piece = bytes && (await decoded(part, bytes).catch(() => undefined));
    if (piece) pieces.push(piece);
    if (part.size && (piece === undefined || part.size > PART_BYTES)) isWhole = false;
  }
  return { body: pieces.join('\n\n'), isWhole };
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

/** Some versions of Node read windows-1252 as Latin-1, unless they stream it. That turns € and “ into control codes. */
const withWindowsCharacters = (text: string): string =>
  text.replace(/[\x80-\x9f]+/g, (run) =>
    new TextDecoder('windows-1252').decode(Buffer.from(run, 'latin1'), { stream: true }),
  );

const HIDDEN = ['display:none', 'display: none', 'visibility:hidden', 'visibility: hidden'];

const htmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 200 },
  selectors: [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true, pathRewrite: (link: string) => clip(link, 200) } },
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { prefix: '', suffix: ' ' } })),
    ...['img', 'title', '[hidden]', ...HIDDEN.map((style) => `[style*="${style}" i]`)].map((selector) => ({
      selector,
      format: 'skip',
    })),
  ],
});
