import type { Life } from '../../../snapshots/life.ts';
import type { Follower, Lists } from './follower.ts';
import { type Row, rowOf } from './row.ts';
import { labelOf, type Stage, stageOf } from './status.ts';
import { stepText } from './step-text.ts';

/** What Activity can be narrowed to. Each stage is in one group. */
const GROUPS = {
  written: ['written'],
  open: ['pending', 'amended', 'granted', 'blocked', 'running', 'checking', 'question'],
  trouble: ['failed', 'unknown', 'notApplied', 'continued'],
  stopped: ['rejected', 'revoked', 'expired', 'restored', 'outdated', 'refused'],
  rehearsed: ['rehearsed'],
  reads: ['read', 'readFailed'],
} satisfies Record<string, Stage[]>;

export type Shown = keyof typeof GROUPS | 'writes';
type ActivityQuery = Partial<Record<'search' | 'conversation' | 'shown' | 'limit', string>>;
export type ActivityView = { rows: Row[]; hasMore: boolean; conversations: string[] };

const USUAL_LIMIT = 100;

/** The newest lives that fit a query. Each conversation is looked through only until it has given enough. */
export function activityOf(follower: Follower, lists: Lists, query: ActivityQuery): ActivityView {
  const limit = Number(query.limit) > 0 ? Number(query.limit) : USUAL_LIMIT;
  const words = (query.search ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (life: Life) => {
    const stage = stageOf(life, lists);
    return isShown(stage, query.shown) && hasWords(life, stage, words);
  };
  const found: Life[] = [];
  for (const [name, { lives }] of follower.histories) {
    if (query.conversation && query.conversation !== name) continue;
    const enough = found.length + limit + 1;
    for (let index = lives.all.length - 1; index >= 0 && found.length < enough; index--) {
      const life = lives.all[index];
      if (life && fits(life)) found.push(life);
    }
  }
  found.sort((one, other) => other.steps[0].at - one.steps[0].at);
  return {
    rows: found.slice(0, limit).map((life) => rowOf(life, follower, lists)),
    hasMore: found.length > limit,
    conversations: [...follower.histories].flatMap(([name, { lives }]) => (lives.all.length > 0 ? name : [])).sort(),
  };
}

function isShown(stage: Stage, shown = ''): boolean {
  if (shown === 'writes') return !isShown(stage, 'reads');
  const group: Stage[] | undefined = Object.entries(GROUPS).find(([name]) => name === shown)?.[1];
  return group?.includes(stage) ?? true;
}

function hasWords({ id, conversation, subject, preview, steps }: Life, stage: Stage, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = [id, conversation, subject, preview?.title, labelOf(stage), ...steps.map(stepText)]
    .join('\n')
    .toLowerCase();
  // The subject holds the arguments as JSON.
  return words.every((word) => text.includes(word) || text.includes(JSON.stringify(word).slice(1, -1)));
}
