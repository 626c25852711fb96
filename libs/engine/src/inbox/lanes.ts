import { sql, type Queryable } from '@countersign/database';

/**
 * The tasks of one cause that are with one person, or offered to one person or group. Each order of the inbox has an
 * index that begins with the lane, so any view, filtered or not, merges the heads of a few lanes and reads no more.
 */
export interface Lane {
  key: string;
  principal: string;
  review: boolean;
  cause: string;
}

export function laneKey({ principal, review, cause }: Omit<Lane, 'key'>): string {
  return JSON.stringify([principal, review, cause]);
}

/** Hops from one lane to the next in an index, however long each is. What follows a prefix sorts before `~`. */
const lanesFrom = sql<{ lane: string }>(`
  WITH RECURSIVE found (lane, prefix) AS (
    SELECT prefix COLLATE "C", prefix COLLATE "C" FROM unnest($1::text[]) prefix
    UNION ALL
    SELECT next.lane, prefix FROM found, LATERAL (
      SELECT lane FROM inbox WHERE lane > found.lane AND lane < prefix || '~' ORDER BY lane LIMIT 1) next)
  SELECT lane FROM found WHERE lane <> prefix`);

/** The lanes that hold a task: those of these principals, or everybody's. */
export async function findLanes(db: Queryable, principals?: string[]): Promise<Lane[]> {
  const prefixes = principals ? [...new Set(principals)].map((name) => `[${JSON.stringify(name)},`) : ['['];
  return (await db.query(lanesFrom, [prefixes])).map(({ lane: key }) => {
    const [principal, review, cause] = JSON.parse(key) as [string, boolean, string];
    return { key, principal, review, cause };
  });
}
