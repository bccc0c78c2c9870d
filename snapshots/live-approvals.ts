import { type Approval, deadlineOf } from '../machines/guard/approval.ts';
import { type Binding, subjectOf, toolKey } from '../machines/guard/binding.ts';

/** `order` is the approval's place among all requests. */
type Item = { approval: Approval; order: number };

/** Finds pending and granted approvals without going through all of them. Each answer is in the order of the requests. */
export class LiveApprovals {
  #requests = 0;
  readonly #bySubject = new Map<string, Item[]>();
  readonly #granted = new Set<Item>();
  /** The grants of people, by `toolKey`. */
  readonly #grantsByTool = new Map<string, SortedApprovals>();
  readonly #byEnd = new SortedApprovals(({ context }) => deadlineOf(context));
  readonly #byStart = new SortedApprovals(({ context }) => context.since);

  get size(): number {
    return this.#byEnd.items.length;
  }

  get pendingCount(): number {
    return this.size - this.#granted.size;
  }

  /** Stores an approval's new state. An approval that has ended is removed. */
  put(approval: Approval): void {
    const subject = subjectOf(approval.context);
    const items = this.#bySubject.get(subject) ?? [];
    const old = items.find((item) => item.approval.context.id === approval.context.id);
    const kept = items.filter((item) => item !== old);
    if (old) for (const each of [this.#granted, this.#byEnd, this.#byStart]) each.delete(old);
    if (old) this.#grantsLike(old)?.delete(old);
    if (approval.status === 'active') {
      const item = { approval, order: old?.order ?? this.#requests++ };
      kept.push(item);
      this.#byEnd.add(item);
      this.#byStart.add(item);
      if (approval.value === 'granted') this.#granted.add(item);
      this.#grantsLike(item)?.add(item);
    }
    if (kept.length > 0) this.#bySubject.set(subject, kept);
    else this.#bySubject.delete(subject);
  }

  all(): Approval[] {
    return inOrder(this.#byEnd.items);
  }

  of(subject: string): Approval[] {
    return inOrder(this.#bySubject.get(subject) ?? []);
  }

  granted(): Approval[] {
    return inOrder(this.#granted);
  }

  newestGrants(tool: Omit<Binding, 'scope'>, count: number): Approval[] {
    const items = this.#grantsByTool.get(toolKey(tool))?.items ?? [];
    return items.slice(-count).map(({ approval }) => approval);
  }

  /** The list to which an approval belongs, if a person has granted it. */
  #grantsLike({ approval: { value, context } }: Item): SortedApprovals | undefined {
    if (value !== 'granted' || context.rule) return undefined;
    const key = toolKey(context);
    const grants = this.#grantsByTool.get(key) ?? new SortedApprovals();
    this.#grantsByTool.set(key, grants);
    return grants;
  }

  /**
   * The approvals that have lapsed. As time passes, those that end soonest lapse first. When the clock jumps back,
   * those that began last lapse first. So this searches both sorted lists, and stops in each at the first approval that
   * has not lapsed.
   */
  overdue(lapsed: (approval: Approval) => boolean): Approval[] {
    if (this.#bySubject.size === 0) return [];
    const early = this.#byEnd.items.findIndex(({ approval }) => !lapsed(approval));
    if (early < 0) return inOrder(this.#byEnd.items);
    const running = this.#byEnd.items[early];
    const late = this.#byStart.items.findLastIndex((item) => item === running || !lapsed(item.approval));
    if (early === 0 && late === this.#byStart.items.length - 1) return [];
    return inOrder(new Set([...this.#byEnd.items.slice(0, early), ...this.#byStart.items.slice(late + 1)]));
  }
}

const inOrder = (items: Iterable<Item>): Approval[] =>
  [...items].sort((a, b) => a.order - b.order).map(({ approval }) => approval);

/** A list of approvals that stays sorted by a time, such as when each expires, and then in the order of the requests. */
class SortedApprovals {
  readonly items: Item[] = [];
  readonly #timeOf: (approval: Approval) => number;

  constructor(timeOf: (approval: Approval) => number = () => 0) {
    this.#timeOf = timeOf;
  }

  add(item: Item): void {
    this.items.splice(this.#place(item), 0, item);
  }

  delete(item: Item): void {
    this.items.splice(this.#place(item), 1);
  }

  #place({ approval, order }: Item): number {
    let low = 0;
    for (let high = this.items.length; low < high; ) {
      const middle = (low + high) >> 1;
      const other = this.items[middle];
      if (other && (this.#timeOf(other.approval) - this.#timeOf(approval) || other.order - order) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
