import { chainOf, type Evidence } from '@countersign/audit';
import type { Queryable } from '@countersign/database';
import type { EngineContext } from '../context.js';
import { subjectOf } from '../repository/store.js';
import { refusalsOf } from './attempts.js';

/** All that is stored about a root instance and what it called. */
export interface Dossier {
  id: string;
  processes: object[];
  activities: object[];
  tasks: object[];
  notes: object[];
  questions: object[];
  /** The deployments that it ran: who made and approved each, its files, and its own trail. */
  deployments: { id: string; trail: Evidence }[];
  trail: Evidence;
  refusals: Evidence;
}

/** Of comments' and answers' files each. Past it a file has its digest, and is fetched by its own route. */
const MAX_FILE_BYTES = 48_000_000;

const fileIn = (
  column: string,
) => `octet_length(${column}) AS bytes, encode(sha256(${column}), 'hex') AS sha256,
  CASE WHEN sum(octet_length(${column})) OVER (ORDER BY id) <= ${MAX_FILE_BYTES}
    THEN translate(encode(${column}, 'base64'), E'\\n', '') END AS base64`;

const IN_TREE = 'instance_id IN (SELECT id FROM instances WHERE root_id = $1)';

const PROCESSES = `
  SELECT id, parent_id AS "calledBy", definition_id AS "definitionId", business_key AS "businessKey",
    started_by AS "startedBy", started_at AS "startedAt", ended_at AS "endedAt", delete_reason AS "deleteReason",
    variables, purged
  FROM instances WHERE root_id = $1 ORDER BY started_at, id`;
const ACTIVITIES = `
  SELECT instance_id AS "processId", element_id AS element, type, name, started_at AS "startedAt", ended_at AS "endedAt",
    delete_reason AS "deleteReason"
  FROM activities WHERE ${IN_TREE} ORDER BY started_at, token_id`;
const TASKS = `
  SELECT id, instance_id AS "processId", element_id AS element, name, assignee, created_at AS "createdAt",
    ended_at AS "endedAt", delete_reason AS "deleteReason"
  FROM tasks WHERE ${IN_TREE} ORDER BY created_at, id`;
const NOTES = `
  SELECT id, task_id AS "taskId", kind, author, at, detail, ${fileIn('content')} FROM task_notes WHERE root_id = $1 ORDER BY id`;
const QUESTIONS = `
  SELECT id, asked_by AS "askedBy", asked_at AS "askedAt", addressee, lines, state, closed_by AS "closedBy",
    closed_at AS "closedAt", answer, file_name AS "fileName", ${fileIn('file')}
  FROM questions WHERE root_id = $1 ORDER BY id`;

/** Those of its definitions, and of each decision that it may have asked. A review keeps those that it began with. */
const DEPLOYMENTS = `
  WITH ran AS (
    SELECT d.*, root.started_at AS began,
      CASE WHEN root.review IS NULL THEN coalesce(root.ended_at, 'infinity') ELSE root.started_at END AS until
    FROM instances i JOIN definitions d ON d.id = i.definition_id, instances root WHERE i.root_id = $1 AND root.id = $1
  ), versions AS (
    SELECT key, deployment_id, live_at, lead(live_at) OVER (PARTITION BY key ORDER BY live_at, version) AS replaced_at
    FROM decisions JOIN deployments p ON p.id = deployment_id WHERE live_at IS NOT NULL
  )
  SELECT id, name, note, deployed_by AS "deployedBy", deployed_at AS "deployedAt", approved_by AS "approvedBy",
    approved_at AS "approvedAt",
    ARRAY(SELECT json_build_object('name', r.name, 'base64', translate(encode(content, 'base64'), E'\\n', ''))
      FROM resources r WHERE deployment_id = deployments.id ORDER BY r.name) AS files
  FROM deployments WHERE id IN (
    SELECT unnest(deployment_id || forms_from) FROM ran
    UNION SELECT v.deployment_id FROM ran JOIN versions v ON decision_keys && ARRAY[v.key, '*']
    WHERE v.live_at <= until AND coalesce(replaced_at > began, true))
  ORDER BY id`;

export async function readDossier({ audit }: EngineContext, tx: Queryable, id: string): Promise<Dossier> {
  const rows = (query: string) => tx.query<{ id: string }>(query, [id]);
  const trail = await audit.evidence(id, tx);
  const [head] = await tx.query<{ seq: number }>('SELECT audit_seq AS seq FROM instances WHERE id = $1', [
    id,
  ]);
  if (head?.seq !== trail.entries.at(-1)?.seq) {
    const detail = `The process instance has had ${head?.seq ?? 0} entries, and the trail ends elsewhere.`;
    trail.breaks.push({ kind: 'removed', chain: id, subject: null, detail });
  }
  const deployments = [];
  for (const deployment of await rows(DEPLOYMENTS))
    deployments.push({ ...deployment, trail: await audit.evidence(chainOf(subjectOf(deployment.id)), tx) });
  return {
    id,
    processes: await rows(PROCESSES),
    activities: await rows(ACTIVITIES),
    tasks: await rows(TASKS),
    notes: await rows(NOTES),
    questions: await rows(QUESTIONS),
    deployments,
    trail,
    refusals: await audit.evidence(chainOf(refusalsOf(id)), tx),
  };
}
