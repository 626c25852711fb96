import type { Run } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import type { InstanceRow } from './instance-row.js';

export interface NewInstance {
  definitionId: string;
  businessKey: string | null;
  name: string | null;
  startedBy: string | null;
  startElement: string;
}

const insert = sql(`
  INSERT INTO instances (id, audit_seq, audit_hash, involved, review, state, variables, variable_types,
    ended_at, end_element, delete_reason, started_at, definition_id, business_key, name, started_by, start_element)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)`);

/** Variables are sent only if they changed, and an instance ends only once. */
const update = sql(`
  UPDATE instances SET audit_seq = $2, audit_hash = $3, involved = $4, review = $5, state = $6,
    variables = coalesce($7, variables), variable_types = coalesce($8, variable_types),
    ended_at = coalesce(ended_at, $9), end_element = coalesce(end_element, $10), delete_reason = coalesce(delete_reason, $11)
  WHERE id = $1`);

export function writeInstance(tx: Transaction, instance: InstanceRow, run: Run, created?: NewInstance): void {
  const { id, auditSeq, auditHash, involved, review } = instance;
  const own = run.changes.filter(({ instanceId }) => instanceId === id);
  const ended = own.find((change) => change.type === 'process-ended');
  const root = ended?.token ?? run.root?.token;
  const variablesChanged = created !== undefined || own.some(({ type }) => type === 'variables-set');
  const now = new Date(run.context.now);
  const values = [
    id,
    auditSeq,
    auditHash,
    involved,
    review && JSON.stringify(review),
    run.root ? JSON.stringify(run.state) : null,
    variablesChanged ? JSON.stringify(root?.variables ?? {}) : null,
    variablesChanged && root?.types ? JSON.stringify(root.types) : null,
    ended ? now : null,
    ended?.endElementId ?? null,
    ended?.reason ?? null,
  ];
  if (created) {
    const { definitionId, businessKey, name, startedBy, startElement } = created;
    tx.send(insert, [...values, now, definitionId, businessKey, name, startedBy, startElement]);
  } else {
    tx.send(update, values);
  }
}
