import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, pages, ROOT, read } from './pages.ts';

const proseOf = (page) => read(page).replace(/^ *```.*?^ *```$/gms, '');

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function resolves(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every relative link and anchor resolves', () => {
  const links = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => [page, link]),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(([page, link]) => !resolves(page, link))).toEqual([]);
});

test('the README lists every page', () => {
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`](${page.replaceAll('\\', '/')})`))).toEqual([]);
});

test('every page that the source names exists', () => {
  const sources = ['events', 'machines', 'snapshots', 'src', 'docs/examples'].flatMap((at) =>
    filesIn(at, /\.(ts|js)x?$/),
  );
  const named = sources.flatMap((file) =>
    [...read(file).matchAll(/\bdocs\/[\w/-]+\.md/g)].map(([page]) => [file, page]),
  );
  expect(named.filter(([, page]) => !existsSync(join(ROOT, page)))).toEqual([]);
});
