import { setTimeout as sleep } from 'node:timers/promises';
import type { Event } from '../../../events/event.ts';
import { Log } from '../../../events/log.ts';
import type { UserRule } from '../../../events/rule-set.ts';
import type { Store } from '../../../events/stores/store.ts';
import { rulebookOf } from '../../../machines/rules/rulebook.ts';
import { applyToConversation } from '../../../snapshots/conversation.ts';
import { needsOf } from '../../../snapshots/lookups.ts';
import { rulesSetIn } from '../../charts/rule-marks.ts';
import { resumeTrace, WATCHED_MACHINES } from '../../charts/trace.ts';
import { type StepsView, stepsView, wholeView } from '../episode-view.ts';
import { FoldedPanels, NOT_FOLDED } from '../folded-panels.ts';
import { CheckpointHistory } from './checkpoint-history.ts';
import { earlierCheckpoint } from './earlier-checkpoint.ts';
import { PAGE_EVENTS } from './pages.ts';
import { type CheckpointReader, needsToShow, restoreState } from './restored-state.ts';

/**
 * Some events of a long conversation, and the users' rules that they were under. `reached` is set while their states
 * are still to come, and says how far the fold has got.
 */
export type PageView = StepsView & { rules: UserRule[]; reached?: number };

/** The newest page is read whenever the conversation grows, so it is a short one. */
const NEWEST_EVENTS = 200;

/** A conversation that is too long to be read whole. */
export class LongConversation {
  readonly #store: Store;
  readonly #stream: string;
  #history?: CheckpointHistory;

  constructor(store: Store, stream: string) {
    this.#store = store;
    this.#stream = stream;
  }

  /** The last events, however long the log. They have states from the store's checkpoint on, if it can be used. */
  async newest(length: number): Promise<PageView> {
    const events = await this.#read(length - NEWEST_EVENTS, length);
    const stored: CheckpointReader = (key) => this.#store.loadCheckpoint(this.#stream, key);
    return (await this.#withStates(events, stored)) ?? withoutStates(events);
  }

  /**
   * One page. If the store keeps no checkpoint near it, the log is folded from its start. If that needs more than
   * `patienceMs`, it goes on, and the page has no states yet.
   */
  async page(page: number, length: number, patienceMs?: number): Promise<PageView> {
    const before = (page - 1) * PAGE_EVENTS;
    // The event before the page is read too, since that is where its checkpoint stands.
    const events = await this.#read(Math.max(0, before - 1), Math.min(length, before + PAGE_EVENTS));
    const [first, ...rest] = events;
    if (first?.seq === 1) return { ...wholeView([first, ...rest]), rules: [...rulesSetIn(events).values()] };

    const earlier = await earlierCheckpoint(this.#store, this.#stream, before);
    const fromEarlier = earlier && (await this.#withStates(events, earlier.read, earlier.seq));
    if (fromEarlier && (await earlier.isStillKept())) return fromEarlier;

    this.#history ??= new CheckpointHistory(this.#store, this.#stream);
    const history = this.#history;
    if (history.reached < before)
      await Promise.race([history.reach(before), ...(patienceMs ? [sleep(patienceMs)] : [])]);
    const view = history.reached >= before && (await this.#withStates(events, history.readerAt(before)));
    return view || { ...withoutStates(events), reached: history.reached };
  }

  close(): void {
    this.#history?.stop();
  }

  /** The events after position `after` up to `last`, each checked against the hash of the one before. */
  async #read(after: number, last: number): Promise<Event[]> {
    const log = new Log(this.#store, this.#stream);
    const [row] = after > 0 ? await this.#store.read(this.#stream, after - 1, 1) : [];
    if (row) log.head = row;
    const events: Event[] = [];
    await log.pull((event) => events.push(event), last);
    return events;
  }

  /** Undefined unless the checkpoint is sound, and stands at one of these events or, if given, at `from` before them. */
  async #withStates(events: readonly Event[], read: CheckpointReader, from?: number): Promise<PageView | undefined> {
    const restored = await restoreState(this.#stream, read, WATCHED_MACHINES);
    if (!restored) return undefined;
    const { saved, head, load } = restored;
    const opening = head.seq === from ? events[0] : events.find(({ seq }) => seq === head.seq);
    if (!opening) return undefined;
    if ((await this.#store.read(this.#stream, head.seq - 1, 1))[0]?.hash !== head.hash) return undefined;

    for (const event of await this.#read(head.seq, opening.seq)) {
      if (!(await load(needsOf(event)))) return undefined;
      applyToConversation(saved.state, event);
    }

    const rules = new Map(rulebookOf(saved.state).rules.map((rule) => [rule.name, rule]));
    const panels = new FoldedPanels(resumeTrace(saved.state));
    for (const event of events.filter(({ seq }) => seq >= opening.seq)) {
      if (panels.folded.illegal) break;
      if (!(await load(needsOf(event))) || !(await load(needsToShow(event, saved.state)))) return undefined;
      if (event === opening) panels.noteScope(event);
      else panels.see(event);
    }
    return { ...stepsView(events, panels.folded), rules: [...new Map([...rules, ...rulesSetIn(events)]).values()] };
  }
}

const withoutStates = (events: readonly Event[]): PageView => ({ ...stepsView(events, NOT_FOLDED), rules: [] });
