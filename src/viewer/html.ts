import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { html as escaped } from 'hono/html';
import { CSS } from '../charts/style.ts';

/** Data that is embedded in the page. With `documents`, the page is an export and makes no requests. */
export type BootData = { live?: boolean; documents?: Record<string, unknown>; leftOut?: string };

const built = (name: string) => readFile(new URL(`./built/${name}`, import.meta.url), 'utf8');
const allowed = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/**
 * The page as one file. Its security policy allows only its own script and style, and no connections from an export.
 */
export async function pageOf(boot: BootData): Promise<{ html: string; policy: string }> {
  const script = await built('page.js');
  const style = `${await built('page.css')}\n${CSS}`;
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    `connect-src ${boot.documents ? "'none'" : "'self'"}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Interlock</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="boot">${JSON.stringify(boot).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
  return { html, policy };
}

/** What a browser is shown in place of the page. It needs no token, so it holds no script and nothing of the store. */
export const errorPage = (message: string) => escaped`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Interlock</title>
<main><h1>Interlock cannot show this page</h1><p>${message}</p></main>
</html>
`;
