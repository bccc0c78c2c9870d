import { compile, type DomNode, type FormatCallback } from 'html-to-text';
import { clip } from '../../../events/text.ts';

const HIDDEN = ['display:none', 'display: none', 'visibility:hidden', 'visibility: hidden'];
const STRIKING_TAGS = ['del', 's', 'strike'];

/** Raised text that means the same on the line, as in "3rd" and "Acme®". */
const NO_EXPONENT = /^\s*(st|nd|rd|th|er|re|e|[®™©*ºª]*)\s*$/i;

const textNode = (data: string): DomNode => ({ type: 'text', data, children: [] });
const textIn = ({ data, children = [] }: DomNode): string => data ?? children.map(textIn).join('');

const formatters: Record<string, FormatCallback> = {
  /** The element is walked again with marks in place of its style, so that a paragraph or a link stays one. */
  struckOut(element, walk, builder) {
    const name = STRIKING_TAGS.includes(element.name ?? '') ? 'span' : element.name;
    const children = [textNode('[struck out: '), ...element.children, textNode(']')];
    walk([{ type: 'tag', name, attribs: { ...element.attribs, style: '' }, children }], builder);
  },
  raised(element, walk, builder) {
    if (!NO_EXPONENT.test(textIn(element))) builder.addInline('^');
    walk(element.children, builder);
  },
  /** "CO2" reads well without a mark, but a lowered digit must not join a number. */
  lowered(element, walk, builder) {
    const siblings = element.parent?.children ?? [];
    if (/\d$/.test(siblings[siblings.indexOf(element) - 1]?.data ?? '')) builder.addInline('_');
    walk(element.children, builder);
  },
  altText({ attribs }, _, builder) {
    const alt = attribs?.alt?.trim();
    if (alt) builder.addInline(`[image: ${clip(alt, 200)}]`);
  },
};

const formatted = (format: string, selectors: string[]) => selectors.map((selector) => ({ selector, format }));

/** HTML as a person would see it. What plain text cannot show is marked, as in "[struck out: Tuesday]" and "10^2". */
export const htmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 200 },
  formatters,
  selectors: [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true, pathRewrite: (link: string) => clip(link, 200) } },
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { prefix: '', suffix: ' ' } })),
    { selector: 'img', format: 'altText' },
    { selector: 'sup', format: 'raised' },
    { selector: 'sub', format: 'lowered' },
    ...formatted('struckOut', [...STRIKING_TAGS, '[style*="line-through" i]']),
    // These come last, so that they win over a style that strikes out.
    ...formatted('skip', ['title', '[hidden]', ...HIDDEN.map((style) => `[style*="${style}" i]`)]),
  ],
});

/** Whether a text from `htmlToText` has more than images and the addresses of links. */
export const hasOwnWords = (text: string): boolean =>
  /[\p{L}\p{N}]/u.test(text.replace(/\[image: [^[\]]*\]|https?:\S+/g, ''));
