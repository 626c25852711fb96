import { queryWith, type Queryable } from '@countersign/database';
import { AHEAD, ORDERS, RANKS, heads, keysOf, testsOf, type Found, type Window } from './read.js';
import type { Selection } from './views.js';
import { wordsOf } from './words.js';

/** How far past the page a search looks at first. With so many matches there, it looks on to `AHEAD`. */
const GLANCE = 200;
const PROMISING = 3;

/**
 * Finds the tasks that have every word of `text`. If none has, its last word may be the start of one. A common word
 * fills the page from the head of the view. Any other is looked up in the index, at a cost for each task that has it.
 */
export async function search(
  db: Queryable,
  selection: Selection,
  text: string,
  window: Window,
): Promise<Found> {
  const whole = wordsOf(text).join(' & ');
  for (const words of whole ? [whole, `${whole}:*`] : []) {
    const found =
      (await inHead(db, selection, words, window)) ?? (await inIndex(db, selection, words, window));
    if (found?.total) return found;
  }
  return { ids: [], total: 0 };
}

/** Gives nothing if the head does not settle it. */
async function inHead(
  db: Queryable,
  selection: Selection,
  words: string,
  window: Window,
): Promise<Found | undefined> {
  const { sort, start, size } = window;
  for (const depth of [start + GLANCE, start + AHEAD]) {
    const walk = { sort: selection.endsAtDeadline ? 'deadline' : sort, depth };
    const [{ seen, ...found } = { seen: 0, ids: [], total: 0 }] = await queryWith<Found & { seen: number }>(
      db,
      (bind) => `WITH head AS (${heads(selection, `${RANKS}, words`, sort, walk, bind)} LIMIT ${bind(depth)})
        SELECT *, (SELECT count(*)::int FROM head) AS seen
        FROM (${pageOf(`SELECT * FROM head WHERE words @@ ${bind(words)}::tsquery`, window)}) near`,
    );
    if (seen < depth) return found;
    if (walk.sort === sort && found.total > start + size) return { ...found, totalIsLowerBound: true };
    if (found.total < PROMISING) break;
  }
  return undefined;
}

async function inIndex(
  db: Queryable,
  selection: Selection,
  words: string,
  window: Window,
): Promise<Found | undefined> {
  const [found] = await queryWith<Found>(db, (bind) =>
    pageOf(
      `SELECT DISTINCT ${RANKS} FROM (SELECT * FROM inbox WHERE words @@ ${bind(words)}::tsquery OFFSET 0) q
       WHERE lane = ANY (${bind(keysOf(selection))}) AND ${testsOf(selection, bind)}`,
      window,
    ),
  );
  return found;
}

function pageOf(matching: string, { sort, start, size }: Window): string {
  return `SELECT count(*)::int AS total,
      coalesce((array_agg(task_id ORDER BY ${ORDERS[sort]}))[${start + 1}:${start + size}], '{}') AS ids
    FROM (${matching}) matching`;
}
