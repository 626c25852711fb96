import type { DefinitionWanted } from '@countersign/bpmn';
import { sql } from '@countersign/database';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import type { Definition } from '../repository/definitions.js';

/** As in Flowable, a key that the caller's deployment lacks falls back to its latest version. */
const called = sql<{
  id: string;
  review: boolean | null;
  latest: boolean;
  caller_guarded: boolean;
  suspended: boolean;
  vouched: boolean;
}>(`
  SELECT d.id, d.suspended, g.review,
    EXISTS (SELECT FROM definitions c JOIN deployments p ON p.id = c.deployment_id
      WHERE c.id = $2 AND (p.approved_by IS NOT NULL OR p.deployed_by IS NULL OR p.id = d.deployment_id)) AS vouched, d.version = max(d.version) OVER () AS latest,
    EXISTS (SELECT FROM definitions JOIN guarded_models USING (key) WHERE id = $2) AS caller_guarded
  FROM definitions d LEFT JOIN guarded_models g USING (key)
  WHERE d.key = $1 AND d.state = 'live'
  ORDER BY d.version = $3 DESC, ($4 AND d.deployment_id = (SELECT deployment_id FROM definitions WHERE id = $2)) DESC, d.version DESC
  LIMIT 1`);

/** A call is no way around the rules for starting a model, or for changing a guarded one. */
export async function loadCalled(
  { definitions }: EngineContext,
  { tx }: Command,
  { key, callerId, version }: DefinitionWanted,
): Promise<Definition> {
  const number = typeof version === 'number' ? version : 0;
  const [row] = await tx.query(called, [key, callerId, number, version === 'same-deployment']);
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
  const definition = await definitions.get(tx, row.id);
  const mayPay = [...definition.model.nodes.values()].some(
    ({ processor: { traits } }) => traits?.startsSaga ?? traits?.calls,
  );
  if (guarded && mayPay && !row.vouched)
    throw new Error(`Only a model that a second person has approved may call '${key}'.`);
  return definition;
}
