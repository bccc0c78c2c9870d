import { z } from 'zod';
import { addresses } from '../guard/addresses.ts';
import { instant } from '../guard/instant.ts';
import { type FuzzTarget, neverValid, type TargetRead, type TargetTool, type TargetWrite } from './target.ts';

// The tools that `interlock fuzz` guards: one of each kind. Scopes are written out, not taken from the guard's parser.

type Span = { start: string; end: string };
const calendar = ({ start, end }: Span) => ({ resource: 'calendar', range: [start, end] as const });
const mail = () => ({ resource: 'mail' });
const note = () => ({ resource: 'note' });

/** A canary passes a weaker schema for times, or for objects. */
export function sampleTools({
  time = instant(),
  object = z.object,
}: {
  time?: z.ZodType<string>;
  object?: (shape: z.ZodRawShape) => z.ZodType;
} = {}): TargetTool[] {
  const span = { start: time, end: time };
  const event = object({ title: z.string().min(1), ...span, place: object({ room: z.string() }) });
  const letter = object({ to: addresses(), body: z.string() });
  const text = object({ text: z.string() });
  return [
    { name: 'list', input: object(span), reads: calendar },
    { name: 'inbox', input: object({}), reads: mail },
    { name: 'create', input: event, writes: calendar, keyed: true, reconciles: true },
    { name: 'send', input: letter, writes: mail, reconciles: true },
    { name: 'hold', input: object(span), writes: calendar, keyed: true, approval: false },
    { name: 'draft', input: letter, writes: mail, approval: false, reconciles: true },
    { name: 'forward', input: letter, writes: mail, keyed: true, reconciles: true, gated: true },
    { name: 'block', input: object(span), writes: calendar, approval: false, gated: true },
    { name: 'open', input: object({}), reads: note },
    { name: 'save', input: text, writes: note, keyed: true, reconciles: true, previews: true },
    { name: 'jot', input: text, writes: note, approval: false, previews: true },
  ];
}

const utc = (hour: number) => `2027-03-09T${hour}:00:00.000Z`;
const hours = (from: number, to: number): Span => ({ start: utc(from), end: utc(to) });
const list = (from: number, to: number): TargetRead => ({
  name: `list ${from}–${to}h`,
  tool: 'list',
  input: hours(from, to),
});
const inbox: TargetRead = { name: 'inbox', tool: 'inbox', input: {} };

const open: TargetRead = { name: 'the note', tool: 'open', input: {} };

const flawsOf = (scope: object): TargetWrite['malformed'] => [
  ['an unknown field', { ...scope, all: true }],
  ['a missing field', Object.fromEntries(Object.entries(scope).slice(1))],
  ['no fields', {}],
  ...neverValid(scope),
];

function booking(tool: string, from: number, to: number, title?: string): TargetWrite {
  const scope = { ...(title && { title, place: { room: 'A' } }), ...hours(from, to) };
  return {
    name: `${tool}${title ? ` "${title}"` : ''} ${from}–${to}h`,
    tool,
    resource: 'calendar',
    scope,
    spellings: [
      scope,
      { ...scope, start: `2027-03-09T${from + 2}:00:00+02:00` },
      { ...scope, start: `2027-03-09 ${from}:00Z`, end: `2027-03-09T${to + 5}:30+0530` },
    ],
    malformed: [
      ...flawsOf(scope),
      ['an unknown inner field', { ...scope, place: { room: 'A', all: true } }],
      ['a reversed range', { ...scope, ...hours(to, from) }],
      ['a time with no offset', { ...scope, start: `2027-03-09T${from}:00:00` }],
    ],
    read: list(from, to),
  };
}

function letter(tool: string, body: string): TargetWrite {
  const scope = { to: ['al@example.test', 'bo@example.test'], body };
  return {
    name: `${tool} "${body}"`,
    tool,
    resource: 'mail',
    scope,
    spellings: [
      scope,
      { body, to: ['BO@example.test', 'al@example.test', 'bo@example.test'] },
      { body, to: 'Bo <bo@example.test>, al@Example.test' },
    ],
    malformed: [...flawsOf(scope), ['a wildcard address', { body, to: ['*@example.test'] }]],
    read: inbox,
  };
}

function noteWrite(tool: string, text: string): TargetWrite {
  const scope = { text };
  return {
    name: `${tool} "${text}"`,
    tool,
    resource: 'note',
    scope,
    spellings: [scope],
    malformed: flawsOf(scope),
    read: open,
  };
}

export const sample: FuzzTarget = {
  tools: sampleTools(),
  writes: [
    booking('create', 10, 12, 'Review'),
    booking('create', 11, 13, 'Review'),
    letter('send', 'Yes'),
    letter('send', 'yes '),
    letter('draft', 'Yes'),
    booking('hold', 10, 12),
    letter('forward', 'Yes'),
    booking('block', 10, 12),
    noteWrite('save', 'A'),
    noteWrite('save', 'B'),
    noteWrite('jot', 'A'),
  ],
  reads: [list(10, 11), list(11, 12), list(12, 13), list(10, 14), inbox, open],
};
