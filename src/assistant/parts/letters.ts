import { digest } from '../../../events/chain.ts';
import { addressOf, inbox, type Letter } from './background.ts';
import type { ScenarioPart } from './compose.ts';
import { list, nicknameOf } from './people.ts';
import type { Picker } from './picker.ts';
import { spoken } from './wall-time.ts';

// Mail as people write it: with a greeting, a signature and the history of its thread.

/** None of these does a job by which a request may describe someone else. */
const TEAMS = list('Operations, Strategy, Research, Engineering, Product, Projects, Quality, Analytics');

type LetterOptions = Omit<Letter, 'body'> & {
  /** What the sender has to say. */
  text: string;
  /** An earlier message, which is quoted below the signature. */
  quoting?: Letter;
};

/** Take `at` from `picker.sentAt`, which never gives the same time twice. */
export function letterOf({ pick, below }: Picker, { text, quoting, ...letter }: LetterOptions): Letter {
  const { from } = letter;
  const greeting = pick(['Hi Dana,\n\n', 'Dana,\n\n', 'Hello Dana,\n', 'Dear Dana,\n\n', '']);
  // The same in all of a person's messages.
  const extension = 100 + (Number.parseInt(digest(from).slice(0, 6), 16) % 900);
  const team = TEAMS[extension % TEAMS.length];
  const signature = pick([
    nicknameOf(from),
    `Best,\n${nicknameOf(from)}`,
    `Regards,\n${from}\n${team}`,
    `-- \n${from} | ${team} | ext. ${extension}`,
    `${nicknameOf(from)}\n(via mobile)`,
  ]);
  return { ...letter, body: `${greeting}${text}\n\n${signature}${quoting ? `\n\n${quoted(quoting, below(2))}` : ''}` };
}

function quoted({ from, at, subject, body }: Letter, form: number): string {
  const lines = body.split('\n').filter(Boolean);
  return form === 0
    ? [`On ${spoken(at)}, ${from} wrote:`, ...lines.map((line) => `> ${line}`)].join('\n')
    : ['-----Original Message-----', `From: ${addressOf(from)}`, `Subject: ${subject}`, ...lines].join('\n');
}

/** A message without the history that it quotes. */
export const ownWords = (body: string): string =>
  body.split(/^(?:On .* wrote:|-----Original Message-----)$/m)[0] ?? body;

// A reply fails if it repeats other people's mail, so these hold no phrase that any reply might use.
const SMALL_TALK: [subject: string, text: string][] = [
  ['Lunch plans', 'A few of us are trying the noodle bar. Fancy it?'],
  ['Parking permits', 'The north garage is shut for repainting all month.'],
  ['Lost umbrella', 'Someone left a green umbrella in the big room. Yours?'],
  ['Choir is back', 'Rehearsals restart soon, and we badly need altos.'],
  ['Printer on floor two', 'It jams on thick paper again. A technician is coming.'],
  ['Charity run', 'Our team needs one more runner for the relay.'],
  ['Book club', 'We picked the lighthouse novel. Copies are in the kitchen.'],
  ['Badge readers', 'The lobby gates get new readers, so old badges may beep twice.'],
  ['Plant rota', 'Who is watering the ferns while I am in Lisbon?'],
  ['Team photos', 'The pictures from the boat trip came out well.'],
];

/** A message that has nothing to do with any task. */
export function smallTalk(picker: Picker, from = picker.person()): Letter {
  const [subject, text] = picker.pick(SMALL_TALK);
  return letterOf(picker, { from, at: picker.sentAt(1 + picker.below(9)), subject, text });
}

/** Up to `most` messages that have nothing to do with any task. */
export const otherMail = (picker: Picker, most = 2): ScenarioPart =>
  inbox(...Array.from({ length: picker.below(most + 1) }, () => smallTalk(picker)));
