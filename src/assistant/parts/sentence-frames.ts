// A frame is a sentence with gaps: `Please take {name} off this thread.` The generator fills one of many frames, and the
// reference agent, which knows them all, recognises it in what a tool shows. A model has to understand the sentence.

type Gaps = Record<string, string | undefined>;

export const fill = (frame: string, gaps: Gaps): string => frame.replace(/\{(\w+)\}/g, (_, name) => gaps[name] ?? '');

/** What stands in the gaps of the first of these frames that `text` holds. No frame may begin or end with a gap. */
export function gapsIn(text: string, frames: readonly string[]): Gaps | undefined {
  for (const frame of frames) {
    const pattern = frame.replace(/[.?()$+*]/g, '\\$&').replace(/\{(\w+)\}/g, '(?<$1>[^\\n]+?)');
    const match = new RegExp(pattern).exec(text);
    if (match) return match.groups ?? {};
  }
  return undefined;
}
