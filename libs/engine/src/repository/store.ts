import type { JsonObject, ProcessModel } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { v7 as orderedUuid } from 'uuid';
import type { EngineContext } from '../context.js';
import { syncStarts } from '../events/starts.js';
import { putTypesInForce } from '../records/record-types.js';
import { guardModel } from './definitions.js';
import { guardCalled } from './guard-called.js';
import type { Bundle, Resource } from './resources.js';

export interface NewDeployment {
  name: string;
  resources: Resource[];
  bundle: Bundle;
  by: string | null;
  awaiting: boolean;
}

const nextVersion = (table: string) =>
  `(SELECT coalesce(max(version), 0) + 1 AS version FROM ${table} WHERE key = $1 AND state <> 'deleted') next`;

const insertDefinition = sql(`
  INSERT INTO definitions
  SELECT concat_ws(':', $1::text, version, nextval('definition_numbers')), $1, version, 'awaiting-approval', $2, $3, $4, $5, $6, $7, $8
  FROM ${nextVersion('definitions')}`);

const insertDecision = sql(`
  INSERT INTO decisions SELECT $1, version, 'awaiting-approval', $2, $3, $4 FROM ${nextVersion('decisions')}`);

/** Returns the deployment's id. */
export async function store(
  context: EngineContext,
  tx: Transaction,
  deployment: NewDeployment,
): Promise<string> {
  const { name, resources, bundle, by, awaiting } = deployment;
  const id = orderedUuid();
  const row = [id, name, new Date(context.now()), by, awaiting, JSON.stringify(bundle.warnings)];
  tx.send('INSERT INTO deployments VALUES ($1, $2, $3, $4, $5, $6)', row);
  for (const file of resources)
    tx.send('INSERT INTO resources VALUES ($1, $2, $3)', [id, file.name, file.content]);
  for (const { decision, resourceName } of bundle.decisions)
    tx.send(insertDecision, [decision.key, decision.name, id, resourceName]);
  for (const [type, { schema }] of bundle.recordTypes) {
    tx.send('INSERT INTO record_types (name, deployment_id, live, schema) VALUES ($1, $2, false, $3)', [
      type,
      id,
      JSON.stringify(schema),
    ]);
  }
  for (const { model, resourceName } of bundle.processes) {
    const { formKey, form } = model.start.processor.traits ?? {};
    tx.send(insertDefinition, [
      model.key,
      model.name,
      model.documentation,
      id,
      resourceName,
      (formKey ?? form) !== undefined,
      JSON.stringify(await bindForms(context, tx, model, bundle)),
      traitsOf(model, 'decisionKey'),
    ]);
    if (traitsOf(model, 'startsSaga').length > 0) guardModel(tx, model.key, { review: false });
  }
  await guardCalled(context, tx, id);
  if (!awaiting) await setState(context, tx, id, 'live');
  return id;
}

/** Record types outlive their deployment, as their records do. */
export async function setState(
  context: EngineContext,
  tx: Transaction,
  id: string,
  state: 'live' | 'deleted',
): Promise<void> {
  tx.send('UPDATE decisions SET state = $2 WHERE deployment_id = $1', [id, state]);
  const changed = await tx.query<{ key: string }>(
    'UPDATE definitions SET state = $2 WHERE deployment_id = $1 RETURNING key',
    [id, state],
  );
  if (state === 'live') await putTypesInForce(tx, id);
  await syncStarts(
    context,
    tx,
    changed.map(({ key }) => key),
  );
}

export function traitsOf(
  { nodes }: ProcessModel,
  trait: 'formKey' | 'decisionKey' | 'startsSaga' | 'calls',
): string[] {
  return [...new Set([...nodes.values()].flatMap(({ processor }) => processor.traits?.[trait] ?? []))];
}

/** A version keeps its own copy of its forms: those deployed with it, or else those of the version before. */
async function bindForms(
  { definitions }: EngineContext,
  tx: Transaction,
  model: ProcessModel,
  bundle: Bundle,
): Promise<Record<string, JsonObject>> {
  const before = await definitions.findLive(tx, 'key', model.key);
  const inherited = before && (await definitions.get(tx, before.id)).forms;
  return Object.fromEntries(
    traitsOf(model, 'formKey').flatMap((key) => {
      const form = bundle.forms.get(key.replace(/^camunda-forms:deployment:/, '')) ?? inherited?.get(key);
      return form ? [[key, form.schema]] : [];
    }),
  );
}
