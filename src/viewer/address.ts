type Fields = Record<string, string | undefined>;

/** Fields as a query or a fragment. */
export function queryOf(fields: Fields): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) if (value) query.set(name, value);
  return String(query);
}

/** A served document and its exported copy have the same address. */
export const addressOf = (name: string, fields: Fields = {}): string => `${name}?${queryOf(fields)}`;
