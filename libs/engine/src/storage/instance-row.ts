import { sql, type Queryable } from '@countersign/database';
import { validate as isUuid } from 'uuid';
import type { Review } from '../tasks/review.js';
import type { StoredState } from './state-store.js';

/** All that a command needs to know of a root instance. */
export interface InstanceRow {
  id: string;
  /** Null once it has ended. */
  state: StoredState | null;
  review: Review | null;
  /** Who started it, and to whom its tasks were offered. */
  involved: string[];
  auditSeq: number;
  auditHash: Buffer;
}

const ROOT_OF = {
  instance: '(SELECT root_id FROM instances WHERE id = $1)',
  task: '(SELECT root_id FROM tasks WHERE id = $1)',
};

export type Lookup = keyof typeof ROOT_OF;

const COLUMNS = 'id, state, review, involved, audit_seq AS "auditSeq", audit_hash AS "auditHash"';

const statements = (suffix: string) => {
  const by = (lookup: Lookup) =>
    sql<InstanceRow>(`
      SELECT ${COLUMNS} FROM instances WHERE id = ${ROOT_OF[lookup]} ${suffix}`);
  return { instance: by('instance'), task: by('task') };
};
// A statement that waited for the lock returns the row as its last holder left it. No other table would be so fresh.
const STATEMENTS = {
  lock: statements('FOR NO KEY UPDATE'),
  'lock if free': statements('FOR NO KEY UPDATE SKIP LOCKED'),
  read: statements(''),
};

export async function loadInstance(
  db: Queryable,
  mode: keyof typeof STATEMENTS,
  lookup: Lookup,
  id: string,
): Promise<InstanceRow | undefined> {
  return isUuid(id) ? (await db.query(STATEMENTS[mode][lookup], [id]))[0] : undefined;
}

const lockEach = (lookup: Lookup) =>
  sql<InstanceRow & { wanted: string }>(`
    SELECT wanted, found.* FROM unnest($1::uuid[]) wanted, LATERAL (
      SELECT ${COLUMNS} FROM instances WHERE id = ${ROOT_OF[lookup].replace('$1', 'wanted')} FOR NO KEY UPDATE SKIP LOCKED) found`);
const LOCK_EACH = { instance: lockEach('instance'), task: lockEach('task') };

/** For each id, its instance, if there is one and nobody else has locked it. */
export async function lockThoseFree(
  db: Queryable,
  lookup: Lookup,
  ids: string[],
): Promise<(InstanceRow | undefined)[]> {
  if (ids.length === 1) return [await loadInstance(db, 'lock if free', lookup, ids[0] ?? '')];
  const rows = await db.query(LOCK_EACH[lookup], [ids.filter((id) => isUuid(id))]);
  const byId = new Map(rows.map((row) => [row.wanted, row]));
  return ids.map((id) => byId.get(id.toLowerCase()));
}

const ROOT_ID = {
  instance: sql<{ id: string | null }>(`SELECT ${ROOT_OF.instance} AS id`),
  task: sql<{ id: string | null }>(`SELECT ${ROOT_OF.task} AS id`),
};

export async function rootIdOf(db: Queryable, lookup: Lookup, id: string): Promise<string | undefined> {
  return isUuid(id) ? ((await db.query(ROOT_ID[lookup], [id]))[0]?.id ?? undefined) : undefined;
}
