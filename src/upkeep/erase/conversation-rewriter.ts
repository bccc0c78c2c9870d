import { erasedName, recordedName } from '../../../events/erased.ts';
import { type Event, placed } from '../../../events/event.ts';
import { sameJson } from '../../../events/json.ts';
import type { Row, StoreReader, StreamInfo } from '../../../events/stores/store.ts';
import { conversationStream } from '../../../events/streams.ts';
import type { ErasedMark } from '../../../events/upkeep-events.ts';
import { splitSubject } from '../../../machines/guard/binding.ts';
import { landedBy } from '../../../machines/rules/activity.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import { hasRules, rulebookOf } from '../../../machines/rules/rulebook.ts';
import { applyToConversation, type Conversation, emptyConversation } from '../../../snapshots/conversation.ts';
import { FORGET_EVERY_EVENTS, forgetSettled } from '../../../snapshots/forget.ts';
import { rulesViewOf } from '../../../snapshots/rules.ts';
import { decideLapses } from '../../guard/decide.ts';
import { type Choice, withoutContent } from './content.ts';
import { idsIn, openIds, openSubjects, refuseOpenWrites, subjectIn } from './open-writes.ts';
import { countIn, eventOf, NewChain, type NewRows, type Rewriter, soundRows } from './rewriter.ts';
import { answersFor, erasedActivity, judgedCallOf, refuseRulesInForce, withoutConditions } from './rule-content.ts';
import { Obstacle, type Selection } from './selection.ts';

/** Removes content from a conversation. Every event keeps its type and its position, so every decision stays checkable. */
export class ConversationRewriter implements Rewriter {
  readonly changed: Record<string, number> = {};
  readonly #store: StoreReader;
  readonly #stream: StreamInfo;
  readonly #selection: Selection;
  readonly #isRenamed: boolean;
  /** The fold of the old events, up to the one that is being rewritten. */
  readonly #state = emptyConversation();
  /** Set once the date of `--before` is passed: the writes that were open then, which are erased until they end. */
  #stillOld?: Set<string>;
  /** The approvals and writes that have lost content, and may still be open. */
  #touched = new Set<string>();
  #areRulesErased = false;

  constructor(store: StoreReader, stream: StreamInfo, selection: Selection) {
    this.#store = store;
    this.#stream = stream;
    this.#selection = selection;
    this.#isRenamed = !!selection.text?.isIn(stream.stream.slice(conversationStream('').length));
    if (this.#isRenamed && recordedName(stream.stream) !== stream.stream) this.changed['conversation.opened'] = 1;
  }

  async *batches(): AsyncGenerator<NewRows> {
    const { stream } = this.#stream;
    const state = this.#state;
    const chain = new NewChain(this.#isRenamed ? recordedName(stream) : stream);
    for await (const rows of soundRows(this.#store, this.#stream))
      yield { rows: rows.map((row) => chain.add(row, this.#rewrite(row))), replaces: stream };
    if (Object.keys(this.changed).length === 0) return;

    // In a conversation that nobody uses, nothing has yet recorded that its approvals have run out.
    const at = Math.max(state.at, this.#selection.now);
    const lapses = decideLapses(state, at);
    for (const fact of lapses) applyToConversation(state, placed(fact, stream, state.seq + 1, at));
    refuseRulesInForce(rulebookOf(state), this.#selection.text);
    refuseOpenWrites(state, (id) => this.#isRenamed || this.#touched.has(id));
    yield { rows: lapses.map(({ type, data }) => chain.add({ type, at }, JSON.stringify(data))), replaces: stream };
  }

  compare(after: Conversation): void {
    const summaryOf = (state: Conversation) => [openIds(state), rulesViewOf(state, state.at)?.states ?? []];
    if (!sameJson(summaryOf(this.#state), summaryOf(after)))
      throw new Obstacle('its rules or its open writes would not be left as they are');
  }

  #rewrite(row: Row): string {
    const event = eventOf(row);
    const state = this.#state;
    if (!this.#stillOld && event.at >= (this.#selection.before ?? -Infinity))
      this.#stillOld = new Set(this.#selection.text ? [] : openSubjects(state));

    const erased = this.#erased(event);
    applyToConversation(state, event);
    if (this.#stillOld?.size) this.#stillOld = new Set(openSubjects(state).filter((each) => this.#stillOld?.has(each)));
    if (event.seq % FORGET_EVERY_EVENTS === 0) {
      forgetSettled(state);
      this.#touched = new Set(openIds(state).filter((id) => this.#touched.has(id)));
    }
    return erased ? JSON.stringify(erased) : row.json;
  }

  /** The event's new data, with its mark. It is undefined if the event stays as it is. */
  #erased(event: Event): object | undefined {
    const { text } = this.#selection;
    const subject = subjectIn(event, this.#state);
    const choice = this.#choiceFor(event, subject);
    const original = JSON.stringify(event.data);
    const kept = this.#withoutContent(event, choice);
    const hasLostContent = JSON.stringify(kept) !== original;
    if (hasLostContent) for (const id of idsIn(event)) this.#touched.add(id);
    // What is left of the text is in names: of people, and of rules.
    const data = text?.isIn(original) ? text.replacedIn(kept) : kept;
    const isChanged = data === kept ? hasLostContent : JSON.stringify(data) !== original;
    if (isChanged) countIn(this.changed, event.type);
    if (event.type === 'rules.set') this.#areRulesErased = isChanged;

    const needsAnswers =
      isChanged ||
      choice.isWriteErased ||
      this.#areRulesErased ||
      this.#isRenamed ||
      event.erased !== undefined ||
      idsIn(event).some((id) => this.#touched.has(id));
    if (!needsAnswers && event.seq > 1) return undefined;
    const sets = [rulebookOf(this.#state).rules];
    if (event.type === 'rules.heard' && 'activity' in data) {
      const answers = answersFor(event.data.activity, sets, text);
      return { ...data, activity: { ...data.activity, answers }, erased: {} };
    }
    const call = hasRules(this.#state) ? judgedCallOf(event, subject, this.#state) : undefined;
    const mark: ErasedMark = {
      answers: call && answersFor(call, sets, text),
      contacts: event.erased?.contacts ?? (choice.isWriteErased ? this.#contactsOf(event, subject) : undefined),
    };
    return isChanged || mark.answers || mark.contacts || event.seq === 1 ? { ...data, erased: mark } : undefined;
  }

  #withoutContent(event: Event, choice: Choice): Event['data'] {
    const { text } = this.#selection;
    if (event.type === 'rules.heard')
      return { ...event.data, activity: erasedActivity(event.data.activity, this.#selection) };
    if (event.type === 'rules.set') return text ? withoutConditions(event.data, text) : event.data;
    return withoutContent(event, choice);
  }

  #choiceFor(event: Event, subject: string | undefined): Choice {
    const { text } = this.#selection;
    if (!text) {
      const isOld = !this.#stillOld;
      const isWriteErased = isOld || !!this.#stillOld?.has(subject ?? '');
      return { isWriteErased, isCheckErased: () => isWriteErased, isErased: () => isOld };
    }
    const write = subject !== undefined && text.isIn(subject) ? splitSubject(subject) : undefined;
    const tool = write?.tool ?? (event.type === 'rules.heard' ? event.data.activity.tool : '');
    const named = [tool, 'call' in event.data ? event.data.call.tool : ''].find((name) => text.isIn(name));
    // A write under another tool's name would be another write.
    if (named) throw new Obstacle(`the text is part of the name of the tool ${named}. Give more of the text`);
    const isErased = (value: unknown) => text.isIn(value);
    return { isWriteErased: !!write && text.isIn(write.scope), isCheckErased: isErased, isErased };
  }

  /** `known()` stays true of a write's recipients, but for the person who is being erased. */
  #contactsOf(event: Event, subject = ''): string[] | undefined {
    if (landedBy(event) === undefined || subject === '') return undefined;
    const { addresses } = recipientsOf(splitSubject(subject).scope);
    const kept = addresses.filter((address) => !this.#selection.text?.isIn(address));
    return kept.length > 0 ? kept.map(erasedName) : undefined;
  }
}
