/** Some versions of Node read windows-1252 as Latin-1, unless they stream it. That turns € and “ into control codes. */
export const withWindowsCharacters = (text: string): string =>
  text.replace(/[\x80-\x9f]+/g, (run) =>
    new TextDecoder('windows-1252').decode(Buffer.from(run, 'latin1'), { stream: true }),
  );
