import type { Change, Run, Token } from '@countersign/bpmn';
import { rowWrite, sql, type Transaction } from '@countersign/database';
import type { InstanceRow } from './instance-row.js';
import type { StoredState } from './state-store.js';
import type { Baseline } from './write.js';

export interface NewInstance {
  name: string | null;
}

const COLUMNS = `id, variables, variable_types, ended_at, end_element, delete_reason, audit_seq, audit_hash, involved, review, state`;
const ORIGIN = 'root_id, parent_id, name, started_at, definition_id, business_key, started_by, start_element';
const ARRAYS = `$1::uuid[], $2::json[], $3::json[], $4::timestamptz[], $5::text[], $6::text[], $7::int[], $8::bytea[],
  $9::json[], $10::json[], $11::json[]`;
const INVOLVED =
  'CASE WHEN given.involved IS NOT NULL THEN ARRAY(SELECT json_array_elements_text(given.involved)) END';

const insert = rowWrite(
  `INSERT INTO instances (${COLUMNS}, ${ORIGIN})
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)`,
  `INSERT INTO instances (${COLUMNS}, ${ORIGIN}) SELECT ${COLUMNS.replace('involved', INVOLVED)}, ${ORIGIN}
  FROM unnest(${ARRAYS}, $12::uuid[], $13::uuid[], $14::text[], $15::timestamptz[], $16::text[], $17::text[], $18::text[], $19::text[])
    given (${COLUMNS}, ${ORIGIN})`,
);

/** What has not changed is not sent, and an instance ends only once. */
const progressFrom = (...[variables, types, endedAt, element, reason]: string[]) => `
  variables = coalesce(${variables}, i.variables), variable_types = coalesce(${types}, i.variable_types),
  ended_at = coalesce(i.ended_at, ${endedAt}), end_element = coalesce(i.end_element, ${element}),
  delete_reason = coalesce(i.delete_reason, ${reason})`;
const PROGRESS = progressFrom('$2', '$3', '$4', '$5', '$6');

const updateRoot = rowWrite(
  `UPDATE instances i SET ${PROGRESS}, audit_seq = $7, audit_hash = $8, involved = coalesce($9, involved), review = $10, state = $11
  WHERE id = $1`,
  `UPDATE instances i
  SET ${progressFrom('given.variables', 'given.variable_types', 'given.ended_at', 'given.end_element', 'given.delete_reason')},
    audit_seq = given.audit_seq, audit_hash = given.audit_hash, involved = coalesce(${INVOLVED}, i.involved),
    review = given.review, state = given.state
  FROM unnest(${ARRAYS}) given (${COLUMNS}) WHERE i.id = ANY($1) AND i.id = given.id`,
);
const updateCalled = sql(`UPDATE instances i SET ${PROGRESS} WHERE id = $1`);
const shareInvolved = rowWrite(
  'UPDATE instances SET involved = $2 WHERE root_id = $1 AND id <> $1',
  `UPDATE instances i SET involved = ${INVOLVED} FROM unnest($1::uuid[], $2::json[]) given (id, involved)
  WHERE i.root_id = ANY($1) AND i.id <> i.root_id AND i.root_id = given.id`,
);

type ChangeOf<Type> = Extract<Change, { type: Type }>;

interface Progress {
  started?: ChangeOf<'process-started'>;
  ended?: ChangeOf<'process-ended'>;
  /** The process's token, if its variables are to be written. */
  tokenId?: number;
}

export function writeInstance(
  tx: Transaction,
  { id, auditSeq, auditHash, involved, review }: InstanceRow,
  run: Run,
  { created, involvedCount }: Baseline,
  state: StoredState | null,
): void {
  const progress = progressOf(run).get(id) ?? {};
  const values = [
    ...progressValues(id, progress, run),
    auditSeq,
    auditHash,
    created || involved.length !== involvedCount ? involved : null,
    review && JSON.stringify(review),
    state && JSON.stringify(state),
  ];
  if (progress.started)
    tx.send(insert, [...values, id, null, created?.name ?? null, ...origin(progress.started.token, run)]);
  else tx.send(updateRoot, values);
}

/** A called process has a row for queries. Its tokens and audit chain are its root's, and so is who may see it. */
export function writeCalledInstances(tx: Transaction, root: InstanceRow, run: Run, baseline: Baseline): void {
  if (!baseline.created && root.involved.length !== baseline.involvedCount)
    tx.send(shareInvolved, [root.id, root.involved]);
  for (const [id, progress] of progressOf(run)) {
    if (id === root.id) continue;
    const values = progressValues(id, progress, run);
    if (progress.started) {
      const { callerId, name = null, token } = progress.started;
      const shared = [
        0,
        Buffer.alloc(0),
        root.involved,
        root.review && JSON.stringify(root.review),
        null,
        root.id,
      ];
      tx.send(insert, [...values, ...shared, callerId, name, ...origin(token, run)]);
    } else {
      tx.send(updateCalled, values);
    }
  }
}

function progressOf({ changes }: Run): Map<string, Progress> {
  const all = new Map<string, Progress>();
  for (const change of changes) {
    const { type, instanceId, tokenId } = change;
    if (type !== 'process-started' && type !== 'process-ended' && type !== 'variables-set') continue;
    const progress = all.getOrInsert(instanceId, {});
    if (change.type === 'process-ended') progress.ended = change;
    else progress.tokenId = tokenId;
    if (change.type === 'process-started') progress.started = change;
  }
  return all;
}

function progressValues(id: string, { ended, tokenId }: Progress, { tokens, context }: Run) {
  const token = tokenId === undefined ? undefined : (ended?.token ?? tokens.peek(tokenId));
  return [
    id,
    token ? JSON.stringify(token.variables ?? {}) : null,
    token?.types ? JSON.stringify(token.types) : null,
    ended ? new Date(context.now) : null,
    ended?.endElementId ?? null,
    ended?.reason ?? null,
  ];
}

function origin({ process, startAt = '' }: Token, { context }: Run) {
  const startedBy = process?.doneBy.find(({ elementId }) => elementId === startAt)?.user ?? null;
  return [
    new Date(context.now),
    process?.definitionId ?? '',
    process?.businessKey ?? null,
    startedBy,
    startAt,
  ];
}
