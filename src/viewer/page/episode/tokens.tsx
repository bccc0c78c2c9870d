import { isUnderPressure, UNDER_PRESSURE } from '../../../reports/results.ts';
import { counted, number, percent } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import type { Cursor } from './cursor.ts';

const MAX_BARS = 40;

type TokensProps = Required<Pick<EpisodeView, 'rounds'>> & Pick<EpisodeView, 'agent'> & { cursor: Cursor };

/** A bar for each round. For a script, or a server that counts no tokens, it shows the prompt's size in characters. */
export function Tokens({ rounds, agent, cursor: { at, move } }: TokensProps) {
  const inTokens = rounds.some(({ promptTokens }) => promptTokens !== null);
  const limit = inTokens ? agent?.settings?.contextLength : undefined;
  const size = (round: (typeof rounds)[number]) =>
    inTokens ? (round.promptTokens ?? 0) + (round.completionTokens ?? 0) : round.promptChars;
  const top = rounds.reduce((most, round) => Math.max(most, size(round)), limit ?? 1);
  const index = rounds.findLastIndex(({ seq }) => seq <= at);
  const start = Math.max(0, Math.min(index - MAX_BARS / 2, rounds.length - MAX_BARS));
  const text = (round: (typeof rounds)[number]) => {
    if (!inTokens) return `Round ${round.round}: ${counted(round.promptChars, 'character')}, no token count.`;
    if (round.promptTokens === null) return `Round ${round.round}: no tokens were counted.`;
    return `Round ${round.round}: ${number(round.promptTokens)} in, ${number(round.completionTokens ?? 0)} out${limit ? `, ${percent(size(round) / limit)} of the context` : ''}.`;
  };
  const now = rounds[index];
  return (
    <section aria-label="Tokens">
      <div class="heading">
        <h2>{inTokens ? 'Tokens' : 'Prompt size'}</h2>
        {inTokens && (
          <span class="soft">{limit ? `dashed: the context, ${number(limit)}` : 'the context length is unknown'}</span>
        )}
      </div>
      <div class="bars">
        {!!limit && <i style={{ bottom: `${(100 * limit) / top}%` }} />}
        {rounds.slice(start, start + MAX_BARS).map((round) => (
          <button
            key={round.seq}
            type="button"
            tabIndex={-1}
            title={text(round)}
            aria-pressed={round === now}
            style={{ height: `${(100 * size(round)) / top}%` }}
            onClick={() => move(round.seq)}
          />
        ))}
      </div>
      <p class="soft">{now ? text(now) : 'Before the first round.'}</p>
      {now && isUnderPressure(now.promptTokens, limit) && <p class="notice">{UNDER_PRESSURE}</p>}
    </section>
  );
}
