import { sql, type Queryable } from '@countersign/database';
import type { Side } from '@countersign/seam';

/** Both sides at one instant, read from their tables and by none of the product's code. `id` is a CorrelationID. */
export interface Observation {
  runs: RunRow[];
  conversations: ConversationRow[];
  tasks: TaskRow[];
  /** The sides that have something to send. */
  outboxes: Side[];
  /** The engine's. */
  nextTimer: string | null;
  /** The sum of all positions. */
  net: number;
}

export interface RunRow {
  id: string;
  status: string;
  reason: string | null;
  ended: boolean;
  unwinding: boolean;
  news: boolean;
  /** `held`, `free`, or the account that they were booked to. */
  funds: string;
  rounds: { round: number; matches: { entryId: string; field: string }[] }[];
}

export interface ConversationRow {
  id: string;
  step: string;
  topic: string;
  state: 'open' | 'decided' | 'withdrawn';
  outcome: string | null;
  people: number;
  initiator: string;
  factsDigest: string;
}

export interface TaskRow {
  id: string;
  /** Empty unless it is part of a review. */
  step: string;
  element: string;
  taskId: string;
  instanceId: string;
}

const list = (select: string) => `(SELECT coalesce(json_agg(r), '[]') FROM (${select}) r)`;

const everything = sql<Observation>(`SELECT
  ${list(`
    SELECT correlation_id AS id, status, reason, ended_at IS NOT NULL AS ended, unwinding IS NOT NULL AS unwinding,
      news_at IS NOT NULL AS news, coalesce(rounds, '[]') AS rounds,
      CASE WHEN credit_account IS NOT NULL AND booking_refusal IS NULL THEN credit_account
        WHEN funds.digest IS NOT NULL AND refusal IS NULL AND released_at IS NULL THEN 'held' ELSE 'free' END AS funds
    FROM saga.run LEFT JOIN position_keeping.reservation funds USING (correlation_id)
      LEFT JOIN screening.assessment USING (correlation_id)
    ORDER BY created_at, correlation_id`)} AS runs,
  ${list(`
    SELECT correlation_id AS id, step, topic, state, outcome, terms -> 'people' AS people, initiator,
      facts_digest AS "factsDigest"
    FROM saga.conversation JOIN saga.run USING (correlation_id) ORDER BY created_at, correlation_id, step`)} AS conversations,
  ${list(`
    SELECT i.business_key AS id, coalesce(c.step, '') AS step, t.element_id AS element, t.id AS "taskId", i.id AS "instanceId"
    FROM tasks.tasks t JOIN tasks.instances i ON i.id = t.root_id LEFT JOIN tasks.cases c ON c.instance_id = i.id
    WHERE t.ended_at IS NULL ORDER BY i.started_at, t.element_id COLLATE "C"`)} AS tasks,
  ARRAY(SELECT 'saga' WHERE EXISTS (SELECT FROM saga.seam_outbox)
    UNION ALL SELECT 'engine' WHERE EXISTS (SELECT FROM tasks.seam_outbox)) AS outboxes,
  (SELECT to_json(min(run_at)) FROM tasks.jobs) AS "nextTimer",
  (SELECT coalesce(sum(booked), 0)::float8 FROM position_keeping.account) AS net`);

export async function observe(db: Queryable): Promise<Observation> {
  return (await db.query(everything))[0] as Observation;
}

/** What the saga took for the decision on a topic, however often it had to ask. */
export function decisionOn(
  { conversations }: Observation,
  correlationId: string,
  topic: string,
): string | undefined {
  return (
    conversations.find((row) => row.id === correlationId && row.topic === topic && counts(row))?.outcome ??
    undefined
  );
}

export function counts({ outcome }: ConversationRow): boolean {
  return outcome !== null && outcome !== 'none';
}

export function hitsOf(
  seen: Observation,
  { id, rounds }: RunRow,
): (RunRow['rounds'][number] & { decision: string | undefined })[] {
  return rounds
    .filter(({ matches }) => matches.length > 0)
    .map((hit) => ({ ...hit, decision: decisionOn(seen, id, `sanctions-hit:${hit.round}`) }));
}
