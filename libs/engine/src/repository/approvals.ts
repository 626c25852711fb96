import { sql, type Queryable, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import type { EngineContext } from '../context.js';
import { notAllowed } from '../denial.js';
import type { LiveVersion } from './definitions.js';
import { TAKE_TURN, USES_PART, guardModel, spreadGuards } from './guards.js';
import { setState, subjectOf } from './store.js';

/** A live deployment that only its author has seen, and the keys by which another depends on it. */
export interface Dependency {
  id: string;
  name: string;
  deployedBy: string;
  keys: string[];
}

/**
 * What the deployment `$1` would run if it were live: its guarded models, and also the model `$2`, or with `$3` all.
 * A call or a decision that is bound to an older version is checked when it is made.
 */
const dependencies = sql<Dependency>(`
  WITH RECURSIVE in_force AS (
    SELECT DISTINCT ON (kind, key) kind, key, deployment_id FROM parts WHERE live OR deployment_id = $1
    ORDER BY kind, key, live, version DESC
  ), reached AS (
    SELECT id FROM definitions
    WHERE deployment_id = $1 AND (key = $2 OR $3 OR key IN (SELECT key FROM guarded_models))
    UNION SELECT called.id FROM reached JOIN definitions d USING (id) JOIN definitions called ON called.key = ANY(d.calls)
    WHERE called.deployment_id = d.deployment_id OR ('process', called.key, called.deployment_id) IN (TABLE in_force)
  ), used AS (
    SELECT key, unnest(deployment_id || forms_from) AS id FROM reached JOIN definitions USING (id)
    UNION SELECT p.key, p.deployment_id FROM reached JOIN definitions d USING (id) JOIN in_force p ON ${USES_PART}
  )
  SELECT id, name, deployed_by AS "deployedBy", array_agg(key ORDER BY key) AS keys
  FROM used JOIN deployments USING (id) WHERE NOT approved AND id <> $1 GROUP BY id, name, deployed_by ORDER BY id`);

const overtaken = sql<{ key: string }>(`
  SELECT DISTINCT key FROM parts p JOIN latest_parts l USING (kind, key)
  WHERE p.deployment_id = $1 AND l.deployment_id <> $1
    AND l.deployment_id <> ALL(coalesce($2::uuid[], (SELECT replaces FROM deployments WHERE id = $1))) ORDER BY key`);

export function dependenciesOf(
  db: Queryable,
  deploymentId: string,
  { key = '', allModels = false } = {},
): Promise<Dependency[]> {
  return db.query(dependencies, [deploymentId, key, allModels]);
}

/** Its keys whose live version is not from `basedOn`, which by default is what was live when it was deployed. */
export async function overtakenKeys(
  db: Queryable,
  id: string,
  basedOn: string[] | null = null,
): Promise<string[]> {
  return (await db.query(overtaken, [id, basedOn])).map(({ key }) => key);
}

/**
 * Lets a proposal go live, or countersigns what is live already, so that it may answer sagas. `including` must name
 * whatever it depends on that nobody has approved: a second person approves only what they were shown.
 */
export async function approve(
  context: EngineContext,
  tx: Transaction,
  { id, deployedBy, live }: { id: string; deployedBy: string | null; live: boolean },
  approver: string,
  including: string[],
): Promise<void> {
  if (deployedBy === approver) throw notAllowed('Somebody other than its author approves it.');
  if (live) {
    const held = await tx.query<{ key: string }>('SELECT key FROM definitions WHERE deployment_id = $1', [
      id,
    ]);
    for (const { key } of held) guardModel(tx, key, { review: false });
  } else {
    const keys = await overtakenKeys(tx, id);
    if (keys.length > 0) {
      const why = `Another version of ${quoted(keys)} has gone live since this was proposed, and this would undo it.`;
      throw new Refusal('conflict', `${why} Propose it again from the live version.`);
    }
  }
  await spreadGuards(context, tx, id);

  const needed = await dependenciesOf(tx, id);
  const own = needed.filter((dependency) => dependency.deployedBy === approver);
  if (own.length > 0)
    throw notAllowed(`It depends on your own work, which somebody else approves: ${listed(own)}.`);
  const unseen = needed.filter((dependency) => !including.includes(dependency.id));
  if (unseen.length > 0) {
    const why = `It depends on what only one person has seen: ${listed(unseen)}.`;
    throw new Refusal('conflict', `${why} Approve that with it, or first.`);
  }

  for (const each of [id, ...needed.map((dependency) => dependency.id)]) {
    const values = [each, approver, new Date(context.now())];
    tx.send('UPDATE deployments SET approved_by = $2, approved_at = $3 WHERE id = $1', values);
    tx.send('UPDATE definitions SET approved = true WHERE deployment_id = $1', [each]);
    await context.audit.record(tx, subjectOf(each), approver, {
      type: 'approved',
      with: each === id ? undefined : id,
    });
  }
  if (!live) await setState(context, tx, id, 'live');
}

/** Only a model that other models neither call nor pay with is kept for sagas alone. */
const markReview = sql(`
  UPDATE guarded_models SET review = true WHERE key = $1
    AND NOT EXISTS (SELECT FROM definitions WHERE state <> 'deleted' AND ($1 = ANY(calls) OR key = $1 AND starts_sagas))`);

/** The version that answers a saga, or why none does. From the first time that one is asked for, it is a review. */
export async function versionForSaga(
  context: EngineContext,
  tx: Transaction,
  key: string,
): Promise<LiveVersion | string> {
  const known = await context.definitions.findLive(tx, 'key', key);
  if (known?.review && known.approved) return known;

  tx.send(TAKE_TURN);
  const live = await context.definitions.findLive(tx, 'key', key);
  if (!live)
    return `The model "${key}" is not deployed. Deploy it, have it approved, then replay this message.`;
  const needed = (await dependenciesOf(tx, live.deploymentId, { key })).map(({ id }) => id);
  const unapproved = live.approved ? needed : [live.deploymentId, ...needed];
  if (unapproved.length > 0) {
    const which = `the deployment${unapproved.length > 1 ? 's' : ''} ${unapproved.join(' ')}`;
    return `The model "${key}" answers a saga only once a second person has approved ${which}. Then replay this message.`;
  }
  guardModel(tx, key, { review: false });
  tx.send(markReview, [key]);
  await spreadGuards(context, tx, live.deploymentId);
  return live;
}

export function quoted(keys: string[]): string {
  return keys.map((key) => `'${key}'`).join(', ');
}

function listed(found: Dependency[]): string {
  return found.map(({ id, keys }) => `${quoted(keys)} in the deployment ${id}`).join('; ');
}
