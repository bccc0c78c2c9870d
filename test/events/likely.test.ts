import { expect, test } from 'vitest';
import { likely, typosBetween } from '../../events/likely.ts';

test.each([
  ['mcp_servers', 'mcpServers', 0],
  ['interlok', 'interlock', 1],
  ['interrlock', 'interlock', 1],
  ['interlack', 'interlock', 1],
  ['inetrlock', 'interlock', 1],
  ['intrleock', 'interlock', 1],
  ['lspServers', 'mcpServers', 2],
  ['', 'reads', 5],
])('"%s" and "%s" are %i typos apart', (one, other, typos) => {
  expect([typosBetween(one, other), typosBetween(other, one)]).toEqual([typos, typos]);
});

test('a long name may have several typos, unless it begins with another letter', () => {
  const known = ['attendees', 'excludes'];
  expect(['atendes', 'includes', 'title'].map((name) => likely(name, known))).toEqual([
    'attendees',
    undefined,
    undefined,
  ]);
});
