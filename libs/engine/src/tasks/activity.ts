import type { Caller } from '@countersign/auth';
import type { Json, Variable } from '@countersign/bpmn';
import { sql } from '@countersign/database';
import { maySee } from '../access.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import { askable, questionsOf, type Askable, type Question } from '../questions/questions.js';
import { loadInstance } from '../storage/instance-row.js';

/** What people have done on a root instance and on all that it called. Each list has its latest entries, oldest first. */
export interface Activity {
  events: TaskEvent[];
  notes: object[];
  questions: Question[];
  /** Whom a question may be put to. Null unless it is a review. */
  askable: Askable | null;
  /** What the caller typed into tasks that they did not then complete. */
  drafts: { taskId: string; taskName: string | null; savedAt: Date; variables: Variable[] }[];
}

interface TaskEvent {
  type: string;
  at: Date;
  actor: string | null;
  taskId: string | null;
  taskName: string | null;
  assignee: Json;
  reason: Json;
}

const LATEST = 500;

const events = sql<TaskEvent>(`
  SELECT event ->> 'type' AS type, at, actor, t.id AS "taskId", coalesce(t.name, t.element_id) AS "taskName",
    event -> 'assignee' AS assignee, event -> 'reason' AS reason
  FROM (SELECT * FROM audit_entries WHERE chain = $1 ORDER BY seq DESC LIMIT ${LATEST}) entry
    CROSS JOIN json_array_elements(entry.events) WITH ORDINALITY listed (event, place)
    LEFT JOIN LATERAL (SELECT * FROM tasks WHERE id = (event ->> 'task')::uuid LIMIT 1) t ON true
  WHERE event ->> 'type' ~ '^(task-|(started|ended|suspended|resumed|withdrawn)$)'
  ORDER BY seq DESC, place DESC LIMIT ${LATEST}`);

const notes = sql<{ detail: object }>(`
  SELECT id, task_id AS "taskId", kind, author, at, detail, octet_length(content) AS bytes
  FROM task_notes WHERE root_id = $1 ORDER BY id DESC LIMIT ${LATEST}`);

const drafts = sql<Activity['drafts'][number]>(`
  SELECT t.id AS "taskId", t.name AS "taskName", d.saved_at AS "savedAt", d.variables
  FROM task_drafts d, LATERAL (SELECT * FROM tasks WHERE id = d.task_id LIMIT 1) t
  WHERE d.root_id = $1 AND d.author = $2
    AND NOT (t.ended_at IS NOT NULL AND t.delete_reason IS NULL AND t.assignee IS NOT DISTINCT FROM $2)
  ORDER BY d.saved_at DESC LIMIT 10`);

export function readActivity(context: EngineContext, caller: Caller, instanceId: string): Promise<Activity> {
  return context.db.transaction(async (tx) => {
    const instance = await loadInstance(tx, 'read', 'instance', instanceId);
    if (!instance || !maySee(caller, instance)) throw notFound('process instance', instanceId);
    const { id, review } = instance;
    const read = await Promise.all([
      tx.query(events, [id]),
      tx.query(notes, [id]),
      tx.query(drafts, [id, caller.subject]),
      questionsOf(tx, id),
    ]);
    return {
      events: read[0].reverse(),
      notes: read[1].reverse().map(({ detail, ...note }) => ({ ...detail, ...note })),
      drafts: read[2].reverse(),
      questions: read[3],
      askable: review && askable(context, review),
    };
  });
}
