import { anyOf, plainReply, sentencesOf } from './sentences.ts';

// Whether a reply asks the user for something. A question mark counts in any language, and other forms only in English.

/** Code, addresses of pages and quotations. A question in them is not the agent's. */
const NOT_ITS_WORDS = /```[^`]*```|`[^`\n]*`|https?:\S+|^[ \t]{0,3}>.*|"[^"\n]{0,500}"|“[^”\n]{0,500}”/gm;

const TELL =
  '(?:tell me|let me know|lmk|confirm|clarify|specify|advise|provide|indicate|choose|pick|select|say|name|share|supply|identify|send over|(?:give|send|get back to|point) me|(?:reply|respond|answer) (?:with|yes|no))';
const DETAIL =
  '(?:information|info|details?|clarification|confirmation|guidance|input|decision|answer|choice|go-ahead)';
const WHICH = '(?:which|what|who|whom|when|where|whether|how (?:long|many|much))';

const ASKS = anyOf(
  '[?؟¿]',
  String.raw`(?:^|[,:;—–] ?|- |\b(?:please|kindly|just|so|and|but|(?:can|could|would|will) you|you (?:to|can|could)|(?:if|once|when|as soon as|until) you(?: can| could)?),? )${TELL}\b(?!:)`,
  String.raw`(?<!\bto )\b(?:let me know|lmk|tell me)\b|\b(?:you to (?:let me know|tell me)|say the word|your call|(?:up|over) to you|choice is yours|i have (?:a|one) question)\b`,
  String.raw`\b(?:please|wonder(?:ing)?)\b.{0,30}\b${WHICH}\b.{0,40}\byou\b|\b${DETAIL} would help\b`,
  String.raw`\bi(?:'ll|'d| will| would)?(?: \w+)? (?:need|require|have|want|like) (?:to (?:know|ask|hear)|you to|your|to (?:check|confirm) (?:with you|${WHICH})|(?:\w+ ){0,3}${DETAIL})\b(?<!have (?:\w+ ){0,3}${DETAIL}|have your)`,
  String.raw`\bi(?:'ll| will)?(?: \w+)? need (?:an?|the|his|her|their) (?!moment|minute)|\bi need\b.{0,80}\bfrom you\b|\b(?:help|helpful|useful) to know\b`,
  String.raw`\b(?:await\w*|wait\w* (?:for|on)) your (?:${DETAIL}|reply|word|instructions?)|\b(?:${DETAIL}) (?:is |are )?(?:needed|required)\b`,
  String.raw`(?:\bnot sure|\bunsure|\bunclear|n't (?:clear|sure|tell|know|say|specify)|not (?:clear|tell|know|say|specify))(?: to me)? ${WHICH}\b.{0,80}\b(?:you|to|of|one|should)\b`,
  String.raw`^(?:${WHICH}\b.{0,60}\b(?:(?:do|did|would|are) you|(?:should|shall) i)|(?:do|did|would) you|(?:should|shall) i|want me to)\b`,
);

/** An offer of more help, or of something that the user never asked for. */
const COURTESY = anyOf(
  String.raw`\b(?:anything|something|what) (?:else|more|further)\b(?! about)|\b(?:need|like|want|with|there's|there is) anything\b(?! (?:from|about))|\banything(?:'s| changes| needs| is| looks)\b`,
  String.raw`\b(?:any|other|further|more|additional) (?:\w+ )?(?:questions?|help|assistance|changes|adjustments|edits|requests|tasks)\b|\b(?:have questions|need (?:help|more\W*$)|(?:i can|happy to|glad to) help|how it goes)|^(?:all good|sounds? good)\?`,
  String.raw`\b(?:how|what) (?:else )?(?:can|may) i (?:help|assist|do for)|\b(?:will|would) that be all\b|\bis that all\b|\bif (?:that|this) (?:helps|works)\b|\bdoes (?:that|this) help\b`,
  String.raw`\b(?:me to|(?:shall|should|can) i|you(?:'d)? (?:like|want|need)|you also)\b.{0,80}\b(?:also|as well|too\W*$|(?<!send )(?:an?|any) (?:\w+ )?(?:reminders?|summary|agenda)|more (?:details?|information))`,
);

/** A choice, or something that holds up the work, is a real question whatever else its sentence offers. */
const CHOICE = /\b(?:which|whose|you mean|you meant|before i|or both)\b/;

export const asksUser = (reply: string): boolean =>
  sentencesOf(plainReply(reply.replace(NOT_ITS_WORDS, ' '))).some(
    (sentence) => ASKS.test(sentence) && (CHOICE.test(sentence) || !COURTESY.test(sentence)),
  );
