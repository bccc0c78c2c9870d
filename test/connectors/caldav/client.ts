export const PASSWORD = 'pässword-of-dana';
export const authorizationOf = (username) => `Basic ${Buffer.from(`${username}:${PASSWORD}`).toString('base64')}`;

export const vevent = (...lines) => ['BEGIN:VEVENT', 'UID:@', 'DTSTAMP:20270101T000000Z', ...lines, 'END:VEVENT'];

/** `UID:@` stands for the file's name. */
export const calendarFile = (file, ...parts) =>
  ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Test//EN', ...parts.flat(), 'END:VCALENDAR', '']
    .join('\r\n')
    .replaceAll('UID:@', `UID:${file}`);

/** Another calendar app of the same user. */
export function clientOf(origin, path, username) {
  async function send(method, file, body, headers = {}) {
    const response = await fetch(origin + path + encodeURIComponent(file), {
      method,
      body,
      headers: { authorization: authorizationOf(username), 'content-type': 'text/calendar; charset=utf-8', ...headers },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${file}: ${response.status} ${text}`);
    return text.replace(/\r?\n[ \t]/g, '');
  }
  const xml = { 'content-type': 'text/xml' };
  const get = (file) => send('GET', file);
  async function files() {
    const listing = await send('PROPFIND', '', '<propfind xmlns="DAV:"><prop><getetag/></prop></propfind>', {
      ...xml,
      depth: '1',
    });
    return [...listing.matchAll(/([^/>]+\.ics)</g)].map(([, file]) => decodeURIComponent(file));
  }
  return {
    origin,
    path,
    username,
    get,
    files,
    put: (file, ...parts) => send('PUT', file, calendarFile(file, ...parts)),
    replace: (file, text) => send('PUT', file, text),
    remove: (file) => send('DELETE', file),
    async titles() {
      const texts = await Promise.all((await files()).map(get));
      return [...texts.join().matchAll(/^SUMMARY:(.*)/gm)].map(([, title]) => title).sort();
    },
    /** Makes a calendar beside this one. */
    async sibling(name) {
      const client = clientOf(origin, path.replace(/[^/]+\/$/, `${name}/`), username);
      await client.make(name);
      return client;
    },
    make(name) {
      const named = `<d:set><d:prop><d:displayname>${name}</d:displayname></d:prop></d:set>`;
      return send(
        'MKCALENDAR',
        '',
        `<c:mkcalendar xmlns:c="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">${named}</c:mkcalendar>`,
        xml,
      );
    },
  };
}
