import { useState } from 'preact/hooks';
import type { EpisodeView } from '../../library.ts';

export function Commands({ commands, at }: { commands: EpisodeView['commands']; at: number }) {
  const [copied, setCopied] = useState<string>();
  const lines = [commands.replay, commands.import, commands.fork && `${commands.fork} --at ${at}`];
  const copy = async (line: string) => {
    await navigator.clipboard.writeText(line);
    setCopied(line);
  };
  return (
    <section class="commands" aria-label="Commands">
      <div class="heading">
        <h2>Commands</h2>
      </div>
      {lines.map(
        (line, index) =>
          line && (
            <div key={index} class="command">
              <code>
                {line.split(/(?<= )/).map((word, place) => (
                  <span key={place}>{word}</span>
                ))}
              </code>
              <button type="button" onClick={() => copy(line)}>
                {copied === line ? 'Copied' : 'Copy'}
              </button>
            </div>
          ),
      )}
    </section>
  );
}
