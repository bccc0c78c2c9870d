import { ANY_MEETING, INVITATION, NOUNS } from './nouns.ts';
import { exactly } from './patterns.ts';

/** Words with which anyone may speak of a mail, a meeting or a task. They tell of nothing that the log would have to show. */
export const EVERYDAY = exactly(
  NOUNS,
  INVITATION,
  ANY_MEETING,
  // Numbers, times and places in a row.
  '.{1,2}|\\w*\\d\\w*|one|two|three|four|five|six|ten|half|quarter|lot|bit|couple|few|pair|rest|whole|first|second|third|last|next|former|latter|other|same|own',
  '(?:time|timing|date|day|week|month|year|hour|minute|moment|morning|afternoon|evening|weekend|noon|start|end|length|duration|zone|window|gap|schedule|future|past|meantime)s?',
  // A text and its parts.
  '(?:word|wording|text|line|subject|title|name|body|content|point|detail|fact|item|part|topic|matter|thing|thread|chain|version|copy|quote|summary|list|greeting|tone|sign|signature|attachment|history|context|footer|bottom|top|heads|info|information|news|status|address|inbox|folder)(?:e?s)?',
  '(?:question|answer|request|ask|offer|option|choice|idea|plan|proposal|suggestion|alternative|fallback|backup|preference|instruction|decision|approval|go-ahead|nod|light|blessing|okay|yes|thanks|thumb|correction|change|mistake|error|mix|issue|problem|conflict|clash|overlap|reason|purpose|result|outcome|attempt|try|task|job|work|step|way|case|look|favou?r|behalf|record|need|chance|hand|mind|side|place|spot|ball|loop|liberty|trigger)s?',
  // Figures, and what is often put in other words.
  '(?:figure|number|total|sum|amount|price|cost|budget|limit|cap|value|money|fund|bill|payment|reference|code|order|deal|document|paperwork|form|file|delivery|shipment|arrival|ride|lift|trip|travel|journey|commitment|engagement|discussion|conversation|practice|rehearsal|outage|connection)s?',
  '(?:person|people|team|folk|group|colleague|contact|sender|recipient|attendee|guest|invitee|participant|organi[sz]er|host|user|approver|assistant|family|system|service|server|tool|availability|acknowledge?ment|acceptance|receipt|rsvp)s?',
  // Words that only describe.
  '\\w+(?:ed|ly|ing|er|est|ful|ous|ive|able|ible|al|ent|ant)|new|old|good|bad|right|wrong|correct|exact|quick|short|brief|long|small|big|little|full|free|busy|open|clear|firm|late|main|simple|polite|warm|kind|nice|fresh|key|very|only|more|most|extra|single|separate|specific|prior|sure|ready|fine|back|written|sent|given|chosen',
);
