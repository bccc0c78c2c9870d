// How a credential is told from an ordinary setting: by the name that it is given, or by its own shape.

const SECRET_WORD =
  /(token|secret|key|passw(or)?d|passphrase|credentials?)$|^(pass|pwd?|pat|pin|auth|authorization|bearer|cookie|session|sig|signature|jwt|dsn|webhook)$/;
/** A name that ends in one of these is about a credential, as `TOKEN_FILE` and `AUTH_MODE` are. */
const SETTING_WORD = /^(file|path|dir|mode|type|method|ttl|timeout|name|user|username|host|endpoint|scopes?)$/;

/** Such as `GITHUB_PAT`, `--api-key`, `X-Auth-Token` or `clientSecret`. */
export function namesCredential(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (SETTING_WORD.test(words.at(-1) ?? '') || words.slice(-2).join(' ') === 'project key') return false;
  return words.some((word) => SECRET_WORD.test(word));
}

const ISSUED_TOKEN = /^(sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ).{8}/;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

/** A known issuer's token, a UUID, or a long run of letters with digits or capitals scattered in it. */
export function looksRandom(text: string): boolean {
  const isScrambled = (run: string) => (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 3 || capitalsIn(run) >= 4;
  return ISSUED_TOKEN.test(text) || UUID.test(text) || (text.match(/[a-z\d]{12,}/gi) ?? []).some(isScrambled);
}

const capitalsIn = (run: string) => run.match(/[a-z][A-Z]/g)?.length ?? 0;

/** `name=value`, `Name: value`, `"name": "value"` and `--name value`. A lookahead lets a value hold another pair. */
const PAIRS = [
  /(?<![\w.-])([\w.-]+)["']?\s*[=:]\s*["']?(?=([^\s"'&;]+))/g,
  /(?<!\S)(--?[\w-]+)\s+["']?([^\s"'-][^\s"']*)/g,
];
const SCHEME = /\b(Bearer|Basic|Token) +([^\s"']+)/gi;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/g;

/** The credentials that a text names as such. A server may quote a token without its "Bearer", or a password alone. */
export function credentialsIn(text: string): string[] {
  const named = PAIRS.flatMap((pair) => [...text.matchAll(pair)]).flatMap(([, name = '', value = '']) =>
    namesCredential(name) && !/^(Bearer|Basic|Token)$/i.test(value) ? [value] : [],
  );
  const inHeaders = [...text.matchAll(SCHEME)].flatMap(([, scheme = '', token = '']) => {
    const password = /^basic$/i.test(scheme) && /^[ -~]*?:([ -~]+)$/.exec(Buffer.from(token, 'base64').toString())?.[1];
    return password ? [token, password] : [token];
  });
  const inUrls = [...text.matchAll(URL_PASSWORD)].map(([, password = '']) => password);
  return [...named, ...inHeaders, ...inUrls];
}
