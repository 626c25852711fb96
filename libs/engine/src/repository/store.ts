import { hash } from 'node:crypto';
import type { JsonObject, ProcessModel } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { v7 as orderedUuid } from 'uuid';
import type { EngineContext } from '../context.js';
import { syncStarts } from '../events/starts.js';
import { putTypesInForce } from '../records/record-types.js';
import { guardsOn, spreadGuards } from './guards.js';
import type { Bundle, Resource } from './resources.js';

export interface NewDeployment {
  name: string;
  note: string | null;
  resources: Resource[];
  bundle: Bundle;
  /** Null for what comes with the product, which needs no approval. */
  by: string | null;
}

/** Of its audit chain. */
export const subjectOf = (deploymentId: string): string => `deployments/${deploymentId}`;

const nextVersion = (table: string) =>
  `(SELECT coalesce(max(version), 0) + 1 AS version FROM ${table} WHERE key = $1 AND state <> 'deleted') next`;

const insertDeployment = sql(
  'INSERT INTO deployments (id, name, note, deployed_at, deployed_by, warnings) VALUES ($1, $2, $3, $4, $5, $6)',
);
const insertDefinition = sql(`
  INSERT INTO definitions
  SELECT concat_ws(':', $1::text, version, nextval('definition_numbers')), $1, version, 'awaiting-approval',
    $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13
  FROM ${nextVersion('definitions')}`);
const insertDecision = sql(`
  INSERT INTO decisions SELECT $1, version, 'awaiting-approval', $2, $3, $4 FROM ${nextVersion('decisions')}`);
const insertType = sql(
  'INSERT INTO record_types (name, deployment_id, live, resource_name, schema) VALUES ($1, $2, false, $3, $4)',
);
const noteReplaced = sql(`
  UPDATE deployments SET replaces = ARRAY(
    SELECT DISTINCT l.deployment_id FROM parts p JOIN latest_parts l USING (kind, key) WHERE p.deployment_id = $1)
  WHERE id = $1`);

/** Stores it, not yet live, and says whether it needs a second person. */
export async function store(
  context: EngineContext,
  tx: Transaction,
  { name, note, resources, bundle, by }: NewDeployment,
): Promise<{ id: string; awaitingApproval: boolean }> {
  const id = orderedUuid();
  tx.send(insertDeployment, [id, name, note, new Date(context.now()), by, JSON.stringify(bundle.warnings)]);
  for (const file of resources)
    tx.send('INSERT INTO resources VALUES ($1, $2, $3)', [id, file.name, file.content]);
  for (const { decision, resourceName } of bundle.decisions)
    tx.send(insertDecision, [decision.key, decision.name, id, resourceName]);
  for (const [type, { resourceName, schema }] of bundle.recordTypes)
    tx.send(insertType, [type, id, resourceName, JSON.stringify(schema)]);
  for (const { model, resourceName, recordTypes } of bundle.processes) {
    const { formKey, form } = model.start.processor.traits ?? {};
    const { forms, from } = await bindForms(tx, model, bundle);
    tx.send(insertDefinition, [
      model.key,
      model.name,
      model.documentation,
      id,
      resourceName,
      (formKey ?? form) !== undefined,
      JSON.stringify(forms),
      from,
      traitsOf(model, 'decisionKey'),
      recordTypes,
      traitsOf(model, 'calls'),
      traitsOf(model, 'startsSaga').length > 0,
      by === null,
    ]);
  }
  tx.send(noteReplaced, [id]);
  // Before it guards anything itself: a first version that starts sagas runs, but pays only once it is approved.
  const { holds, calls } = await guardsOn(tx, id);
  await spreadGuards(context, tx, id);

  const awaitingApproval = by !== null && (holds || calls);
  const files = Object.fromEntries(resources.map((file) => [file.name, hash('sha256', file.content)]));
  const event = { type: 'deployed', name, note: note ?? undefined, awaitingApproval, files };
  await context.audit.record(tx, subjectOf(id), by, event);
  return { id, awaitingApproval };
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
  if (state === 'live') {
    tx.send('UPDATE deployments SET live_at = $2 WHERE id = $1', [id, new Date(context.now())]);
    await putTypesInForce(tx, id);
  }
  await syncStarts(
    context,
    tx,
    changed.map(({ key }) => key),
  );
}

function traitsOf(
  { nodes }: ProcessModel,
  trait: 'formKey' | 'decisionKey' | 'startsSaga' | 'calls',
): string[] {
  return [...new Set([...nodes.values()].flatMap(({ processor }) => processor.traits?.[trait] ?? []))];
}

/** The id or the file name by which a form key names its form. */
export const formNameOf = (formKey: string): string => formKey.replace(/^camunda-forms:deployment:/, '');

/** An approved version vouches for the forms that it has, wherever they came from. */
const formsBefore = sql<{ forms: Record<string, JsonObject>; origins: string[] }>(`
  SELECT forms, CASE WHEN approved THEN '{}' ELSE deployment_id || forms_from END AS origins
  FROM definitions WHERE key = $1 AND state = 'live' ORDER BY version DESC LIMIT 1`);

/** A version keeps its own copy of its forms: those deployed with it, or else those of the version before. */
async function bindForms(tx: Transaction, model: ProcessModel, bundle: Bundle) {
  const [before] = await tx.query(formsBefore, [model.key]);
  const inherited = new Map(Object.entries(before?.forms ?? {}));
  let from: string[] = [];
  const forms = traitsOf(model, 'formKey').flatMap((key): [string, JsonObject][] => {
    const own = bundle.forms.get(formNameOf(key))?.schema;
    const schema = own ?? inherited.get(key);
    if (schema && !own) from = before?.origins ?? [];
    return schema ? [[key, schema]] : [];
  });
  return { forms: Object.fromEntries(forms), from };
}
