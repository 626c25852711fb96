import { sql, type Queryable, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import type { EngineContext } from '../context.js';

/** Deployments are rare, so they take turns: that settles version numbers, who ships a model, and what is guarded. */
export const TAKE_TURN = "SELECT pg_advisory_xact_lock(hashtext('countersign deployments'))";

/** Whether the definition `d` asks for the decision, or writes the record type, that is the part `p`. */
export const USES_PART = `CASE p.kind
  WHEN 'decision' THEN d.decision_keys && ARRAY[p.key, '*'] WHEN 'record-type' THEN d.record_types && ARRAY[p.key, '*'] END`;

/** Whether one person alone may not change the part `p`. */
export const PART_IS_GUARDED = `CASE p.kind WHEN 'process' THEN EXISTS (SELECT FROM guarded_models WHERE key = p.key)
  ELSE EXISTS (SELECT FROM definitions d JOIN guarded_models USING (key) WHERE d.state <> 'deleted' AND ${USES_PART}) END`;

/** From now on a new version of this key needs a second person. */
export function guardModel(tx: Transaction, key: string, { review }: { review: boolean }): void {
  tx.send('INSERT INTO guarded_models VALUES ($1, $2) ON CONFLICT DO NOTHING', [key, review]);
}

/** Calling a guarded model that may start sagas is a way of starting them. */
const guardPayers = sql<object>(`
  INSERT INTO guarded_models SELECT key, false FROM definitions d WHERE deployment_id = $1 AND (starts_sagas OR EXISTS (
    SELECT FROM definitions called JOIN guarded_models USING (key)
    WHERE called.key = ANY(d.calls) AND called.state <> 'deleted' AND (called.starts_sagas OR called.calls <> '{}')))
  ON CONFLICT DO NOTHING RETURNING 1`);

interface Version {
  id: string;
  key: string;
  calls: string[];
  /** It is the latest, or may become it. */
  current: boolean;
}

const guardedIn = sql<Version>(
  'SELECT id, key, calls, true AS current FROM definitions JOIN guarded_models USING (key) WHERE deployment_id = $1',
);

/** A call may be bound to any of them. */
const versionsOf = sql<Version>(`
  SELECT id, key, calls, version >= coalesce(max(version) FILTER (WHERE state = 'live') OVER (), 0) AS current
  FROM definitions WHERE key = $1 AND state <> 'deleted'`);

/**
 * Guards those of a deployment's models that may start sagas, and whatever its guarded models call. This holds from the
 * moment it is deployed, so that what its approver reads is what will run.
 */
export async function spreadGuards(
  context: EngineContext,
  tx: Transaction,
  deploymentId: string,
): Promise<void> {
  while ((await tx.query(guardPayers, [deploymentId])).length > 0);
  const callers = await tx.query(guardedIn, [deploymentId]);
  const seen = new Set(callers.map(({ key }) => key));
  for (const caller of callers) {
    for (const key of caller.calls) {
      if (key.includes('{')) {
        if (caller.current) throw await chosenByExpression(context, tx, caller, key);
      } else if (!seen.has(key)) {
        seen.add(key);
        guardModel(tx, key, { review: false });
        callers.push(...(await tx.query(versionsOf, [key])));
      }
    }
  }
}

async function chosenByExpression(
  { definitions }: EngineContext,
  tx: Transaction,
  caller: Version,
  expression: string,
) {
  const { model } = await definitions.get(tx, caller.id);
  const node = [...model.nodes.values()].find(({ processor }) => processor.traits?.calls === expression);
  return Refusal.ofField(
    'invalid',
    'file',
    `line ${node?.line}, "${node?.id}": '${caller.key}' is guarded, or is called by a guarded model, so its calledElement must be a key and not an expression.`,
  );
}

/** Whether a deployment holds anything guarded, and whether it calls anything that is. */
export async function guardsOn(
  db: Queryable,
  deploymentId: string,
): Promise<{ holds: boolean; calls: boolean }> {
  const [found] = await db.query<{ holds: boolean; calls: boolean }>(
    `SELECT EXISTS (SELECT FROM parts p WHERE deployment_id = $1 AND ${PART_IS_GUARDED}) AS holds,
      EXISTS (SELECT FROM definitions d JOIN guarded_models g ON g.key = ANY(d.calls) WHERE deployment_id = $1) AS calls`,
    [deploymentId],
  );
  return found ?? { holds: true, calls: true };
}

/** Whether it is a review, or one calls it at any depth. */
export async function isPartOfReview(db: Queryable, key: string): Promise<boolean> {
  const found = await db.query(
    `WITH RECURSIVE reached (key) AS (
       SELECT key FROM guarded_models WHERE review
       UNION SELECT unnest(calls) FROM reached JOIN definitions USING (key) WHERE state = 'live')
     SELECT FROM reached WHERE key = $1`,
    [key],
  );
  return found.length > 0;
}
