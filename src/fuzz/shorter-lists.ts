/** Copies of a list with some neighbouring items left out: first all of them, then each half, and so on down to one. */
export function* shorterLists<T>(items: readonly T[]): Generator<T[]> {
  for (let cut = items.length; cut >= 1; cut = Math.floor(cut / 2)) {
    for (let from = 0; from < items.length; from += cut) yield items.toSpliced(from, cut);
  }
}
