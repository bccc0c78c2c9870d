export type Path = readonly PropertyKey[];

/** A scenario or a set of rules, as it was written. */
export type Source = {
  name: string;
  data: unknown;
  /** The line of a field, or of the nearest one around it that is there. */
  lineOf?(path: Path): number;
  /** How a number or a truth value was typed: `007` and `1.10` may be texts. */
  typed?(path: Path): string | undefined;
};
