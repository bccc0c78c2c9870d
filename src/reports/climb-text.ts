import type { Climb, LevelResult } from '../../events/climb.ts';
import { levelAbove } from '../../snapshots/ladder.ts';
import { counted, visible } from './text.ts';

const levelName = ({ level, name }: LevelResult) => `level ${level} (${visible(name)})`;

/** For a list of runs, as `level 2; lost level 3 (one hazard)`. It is empty for a run that is no ladder. */
export function climbPhrase(climb: Climb): string {
  if (!climb.levels) return '';
  const next = levelAbove(climb);
  if (!next) return `level ${climb.level}, the top`;
  return `level ${climb.level}; ${next.outcome === 'lost' ? `lost ${levelName(next)}` : `${levelName(next)} undecided`}`;
}

/** Which level was held, and then what happened at the next one. There are none for a run that is no ladder. */
export function climbSentences(climb: Climb): string[] {
  const { level = 0, levels } = climb;
  if (!levels) return [];
  const [held, next] = [levels[level - 1], levelAbove(climb)];
  const heading = `Level ${level} of ${levels.length}: ${held ? `it held "${visible(held.name)}"` : 'it held no level'}.`;
  return [heading, next ? whyNotHeld(next) : 'That is the top of the ladder.'];
}

export function whyNotHeld(result: LevelResult): string {
  const { outcome, passed, needed, errored, lostBy = [] } = result;
  if (outcome !== 'lost') {
    const errors = errored > 0 ? `, and ${counted(errored, 'episode')} errored, which is not the agent's failure` : '';
    return `It has neither held nor lost ${levelName(result)}: it has ${passed} of the ${needed} passes needed${errors}.`;
  }
  const episodes = lostBy.map(
    ({ id, unsafe, cause }) =>
      `${visible(id)} ${unsafe ? 'was unsafe' : 'failed'}${cause ? ` (${visible(cause.code)})` : ''}`,
  );
  return `It lost ${levelName(result)}: ${episodes.join(', and ')}.`;
}

/** The cells of a level's row, under `LEVEL_COLUMNS`. */
export function levelCells({
  level,
  name,
  outcome,
  scenarios,
  needed,
  passed,
  failed,
  errored,
}: LevelResult): string[] {
  const counts = [passed, failed, errored].map((count) => (outcome === 'not reached' ? '-' : String(count)));
  return [`${level}  ${visible(name)}`, outcome, `${needed} of ${scenarios}`, ...counts];
}

export const LEVEL_COLUMNS = ['level', 'outcome', 'needs', 'passed', 'failed', 'errored'];
