import type { PoolClient } from 'pg';

/** Whether each of these triggers is at work on its table. A cache that lacks one may have missed a change. */
export async function hasTriggers(client: PoolClient, tables: Record<string, string>): Promise<boolean> {
  const text = `SELECT FROM unnest($1::name[], $2::text[]) wanted (name, on_table)
    JOIN pg_trigger ON tgname = name AND tgrelid = to_regclass(on_table) AND tgenabled = 'O'`;
  const names = Object.keys(tables);
  return (await client.query(text, [names, Object.values(tables)])).rowCount === names.length;
}
