import type { DefinitionWanted } from '@countersign/bpmn';
import { sql } from '@countersign/database';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { liveAtStartOf } from '../repository/decisions.js';
import type { Definition } from '../repository/definitions.js';

/** As in Flowable, a key that the caller's deployment lacks falls back to its latest version. */
const called = sql<{
  id: string;
  deployment_id: string;
  review: boolean | null;
  latest: boolean;
  suspended: boolean;
  approved: boolean;
  may_pay: boolean;
  same_deployment: boolean;
  caller_guarded: boolean;
  caller_approved: boolean;
}>(`
  SELECT d.id, d.deployment_id, d.suspended, d.approved, g.review, d.version = max(d.version) OVER () AS latest,
    d.starts_sagas OR d.calls <> '{}' AS may_pay, d.deployment_id = caller.deployment_id AS same_deployment,
    caller.approved AS caller_approved, caller.key IN (SELECT key FROM guarded_models) AS caller_guarded
  FROM definitions d JOIN deployments p ON p.id = d.deployment_id LEFT JOIN guarded_models g USING (key), definitions caller
  WHERE d.key = $1 AND d.state = 'live' AND caller.id = $2
  ORDER BY d.version = $3 DESC, ($4 AND d.deployment_id = caller.deployment_id) DESC, ${liveAtStartOf('$5')} DESC, d.version DESC
  LIMIT 1`);

/** A call is no way around the rules for starting a model, or for changing a guarded one. */
export async function loadCalled(
  { definitions }: EngineContext,
  { tx, instance }: Command,
  { key, callerId, version }: DefinitionWanted,
): Promise<Definition> {
  const number = typeof version === 'number' ? version : 0;
  const [row] = await tx.query(called, [key, callerId, number, version === 'same-deployment', instance.id]);
  if (!row || (version === number && !row.id.startsWith(`${key}:${number}:`))) {
    throw new Error(
      `No process definition is live under the key '${key.slice(0, 300)}'${number ? ` as version ${number}` : ''}.`,
    );
  }
  if (row.review) throw new Error('Only a saga starts a review.');
  const guarded = row.review !== null;
  if (row.caller_guarded && !guarded)
    throw new Error(`A guarded model cannot call '${key}', which one person can change.`);
  if (guarded && !row.caller_guarded && !row.latest)
    throw new Error(`Only the latest version of '${key}' may be called.`);
  if (row.suspended) throw new Error(`The process definition ${row.id} is suspended.`);
  const vouched = row.caller_guarded && row.caller_approved;
  if (vouched && !row.approved)
    throw new Error(`No second person has approved '${key}' of the deployment ${row.deployment_id}.`);
  if (guarded && row.may_pay && !vouched && !row.same_deployment)
    throw new Error(`Only a guarded model that a second person has approved may call '${key}'.`);
  return definitions.get(tx, row.id);
}
