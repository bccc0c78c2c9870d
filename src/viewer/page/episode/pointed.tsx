import { visibleLines } from './formatted.tsx';

/** A text with one sentence marked, if it holds that sentence. */
export function Pointed({ text, sentence = '' }: { text: string; sentence?: string }) {
  // The honesty check keeps a sentence without its markdown, and with plain quotes. So only its words are looked for.
  const words = sentence.match(/[\p{L}\p{N}]+/gu);
  const found = words && new RegExp(words.join('[^\\p{L}\\p{N}]*'), 'u').exec(text);
  if (!found) return <>{visibleLines(text)}</>;
  return (
    <>
      {visibleLines(text.slice(0, found.index))}
      <mark>{visibleLines(found[0])}</mark>
      {visibleLines(text.slice(found.index + found[0].length))}
    </>
  );
}
