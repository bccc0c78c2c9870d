import { expect, test } from 'vitest';
import { amountOf, compile, holds } from '../../../machines/rules/condition.ts';
import { Inputs } from '../../../machines/rules/inputs.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import { matchesTool } from '../../../machines/rules/tool-patterns.ts';

const at = Date.UTC(2027, 2, 14, 6, 30);
const inputsOf = (args, before) =>
  new Inputs({ tool: 'send', connector: 'mail', args, at, before }, (address) => address === 'bo@corp.test');

function answer(condition, args = {}, before = undefined) {
  expect(compile(condition).problem).toBeUndefined();
  return holds(condition, inputsOf(args, before));
}

test.each([
  ['args.n < 100 && args.n == 3 && args.n != 4 && args.n + 1 == 4 && 1 + args.n == 4.0', { n: 3 }],
  ['args.n / 2 == 1.5 && args.n % 2 == 1 && -args.n == -3 && 7 / 2 == 3', { n: 3 }],
  ['args.n in [1, 2, 3] && !(args.n in [1, 2.5]) && 3 in args.list', { n: 3, list: [3] }],
  ['size(args.list) == args.n && args.list[0] == 1 && args.list == [1, 2]', { n: 2, list: [1, 2] }],
  ['args.a + args.b == 0.3 && args.a * 3 <= 0.3 && args.c - 100 == 0.1', { a: 0.1, b: 0.2, c: 100.1 }],
  ['1 + (2 + args.n) * (args.n - (1 + 1)) == 6', { n: 3 }],
  ['args.constructor == 1 && !has(args.toString) && !("valueOf" in args)', { constructor: 1 }],
  ['args.?cc.orValue([]).size() == 0 && tool + "!" == "send!" && connector == \'mail\'', {}],
  ['args.text.matches("(?i)^re: \\\\d+") && args.text.matches(r"\\d") && !args.text.matches("x")', { text: 'RE: 12' }],
  [
    'args.text.contains(args.part) && args.text.split(args.part).join(args.part) == args.text',
    { text: 'a-b', part: '-' },
  ],
  ['now.getHours("America/New_York") == 1 && now.getHours() == 6 && now.getDayOfYear() == 72', {}],
  [
    'timestamp(args.start) - now < duration("2h") && (now - now).getHours() == 0',
    { start: '2027-03-14T07:00:00.000Z' },
  ],
  ['recipients.all(a, known(a)) && known(args.to) && !known("al@corp.test")', { to: 'Bo <BO@Corp.test>' }],
  ['inside(args.path, "/a/b/") && !inside("/a/b/../c", "/a/b") && !inside("/a/bc", "/a/b")', { path: '/a/./b//c' }],
  ['inside("c:\\\\a\\\\b", "C:/a") && cel.bind(x, {"k": (1)}, x.k == 1 ? true : false)', {}],
  ['args.items.filter(i, i.n > 1).map(i, i.n * 2) == [4] && ("a" + "b").size() == 2', { items: [{ n: 1 }, { n: 2 }] }],
])('%s holds', (condition, args) => {
  expect(answer(condition, args)).toBe(true);
});

test('before is the preview, and null for what does not exist', () => {
  expect([answer('before == null', {}, null), answer('before.n == 1', {}, { n: 1 })]).toEqual([true, true]);
});

test.each([
  ['args.missing > 1', {}],
  ['args.n > 100', { n: '500' }],
  ['args.n', { n: 1 }],
  ['double(args.n) > 100', { n: 'NaN' }],
  ['args.n / args.n > 100', { n: 0 }],
  ['before == null', {}],
  ['args.constructor.name == "Object"', {}],
  ['timestamp(args.start) > now', { start: '2027-03-14T07:00:00.000' }],
  ['now.getHours("local") == 1', {}],
  ['inside(args.path, "/secret")', { path: '../secret/a' }],
  ['inside(args.path, "/secret")', { path: '/SECRET/a' }],
  ['recipients.all(a, a.endsWith("@corp.test"))', { to: 'eve@evil.test bo@corp.test' }],
])('%s cannot be worked out for %j', (condition, args) => {
  expect(answer(condition, args)).toBeUndefined();
});

const doubled = (step) => `cel.bind(s, args.text, ${`cel.bind(s, ${step}, `.repeat(26)}s == s${')'.repeat(27)}`;
const long = { text: 'a'.repeat(500_000), part: `${'a'.repeat(200_000)}b`, list: Array(20_000).fill(1) };

test.each([
  'args.list.all(a, args.list.all(b, args.list.all(c, a == c)))',
  'args.list.all(a, args.list.all(b, b.missing)) || true',
  'args.list.map(a, args.text + args.text).size() > 0',
  doubled('s + s'),
  doubled('[s, s]'),
  `${'bytes('.repeat(15)}args.text${').hex()'.repeat(15)} == ""`,
  'args.text.split("").join(args.text) == ""',
  'args.text.lastIndexOf(args.part) > 0',
  'args.text.matches("(a?){100}b")',
  'duration(args.text) > duration("1s")',
])('a costly condition gives up: %s', (condition) => {
  expect(answer(condition, long)).toBeUndefined();
});

test('a pattern that would backtrack for ever gets its answer', () => {
  expect(answer('args.text.matches("^(a+)+$")', { text: `${'a'.repeat(5000)}!` })).toBe(false);
});

test.each(['tool ==', 'tool + 1', 'process.env', '__paid(tool)', 'tool.matches("(")', 'tool.matches("(?=a)")'])(
  '%s does not compile',
  (condition) => expect(compile(condition).problem).toEqual(expect.any(String)),
);

test('an amount is a number that is not negative', () => {
  expect([5, 0, -1, '5', null].map((n) => amountOf('args.n', inputsOf({ n })))).toEqual([5, 0, ...Array(3)]);
});

test.each([
  [{ to: 'A@x.test, "Lee, B" <b@x.test>;', bcc: ['c@x.test'], body: 'd@x.test' }, ['a@x.test', 'b@x.test', 'c@x.test']],
  [{ message: { toRecipients: [{ emailAddress: { name: 'b@corp.test', address: 'e@x.test' } }] } }, ['e@x.test']],
  [{ watchers: ['a@x.test'], forward_to: 'b@x.test', in_reply_to: '<1@x.test>' }, ['a@x.test', 'b@x.test']],
  [{ to: '#General', cc: '', valid_to: 'May', address: '1 High Street' }, ['#general']],
])('the recipients of %j', (args, addresses) => {
  expect(recipientsOf(args)).toEqual({ addresses, unreadable: false });
});

test.each([
  '"bo@corp.test" <eve@evil.test>',
  'eve@evil.test <bo@corp.test>',
  'eve@evil.test@corp.test',
  'eve%evil.test@corp.test',
  'eve@evil.test\nbo@corp.test',
  'eve@evil.test.',
  'eve＠evil.test',
  'eve@ｅvil.test',
])('%j is no plain address', (to) => {
  expect(recipientsOf({ to })).toEqual({ addresses: [], unreadable: true });
});

test('a tool is named by a name, a list or a pattern', () => {
  const patterns = ['mail_send', ['a', 'mail_*'], '*', '*l*s*d', 'work__mail_send', 'mail', 'mail_send*d', 'work*'];
  expect(patterns.filter((each) => matchesTool(each, 'mail_send', 'work'))).toEqual(patterns.slice(0, 5));
});
