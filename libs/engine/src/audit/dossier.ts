import { chainOf, type Evidence } from '@countersign/audit';
import type { Queryable } from '@countersign/database';
import type { EngineContext } from '../context.js';
import { subjectOf } from '../repository/store.js';
import { refusalsOf } from './audit-trail.js';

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

/** Those of its definitions, and those of the decisions that these ask for, as they were live when each began. */
const DEPLOYMENTS = `
  WITH ran AS (SELECT d.*, started_at FROM instances i JOIN definitions d ON d.id = i.definition_id WHERE root_id = $1)
  SELECT id, name, note, deployed_by AS "deployedBy", deployed_at AS "deployedAt", approved_by AS "approvedBy",
    approved_at AS "approvedAt",
    ARRAY(SELECT json_build_object('name', r.name, 'base64', translate(encode(content, 'base64'), E'\\n', ''))
      FROM resources r WHERE deployment_id = deployments.id ORDER BY r.name) AS files
  FROM deployments WHERE id IN (
    SELECT unnest(deployment_id || forms_from) FROM ran
    UNION SELECT (SELECT p.id FROM decisions JOIN deployments p ON p.id = deployment_id
      WHERE key = wanted AND p.live_at <= ran.started_at ORDER BY version DESC LIMIT 1)
    FROM ran, unnest(decision_keys) wanted)
  ORDER BY id`;

export async function readDossier({ audit }: EngineContext, tx: Queryable, id: string): Promise<Dossier> {
  const rows = (query: string) => tx.query<{ id: string }>(query, [id]);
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
    trail: await audit.evidence(id, tx),
    refusals: await audit.evidence(chainOf(refusalsOf(id)), tx),
  };
}
