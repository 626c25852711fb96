import { inBatches, type AuditEvent, type Break, type Owner } from '@countersign/audit';
import type { Queryable } from '@countersign/database';

/** People read the engine's tables and not its trail, so a verification holds the one against the other. */
export const ENGINE_RECORDS: Owner = {
  async subjectsOf(db, chains) {
    const rows = await db.query<{ id: string; subject: string }>(
      `SELECT id, CASE WHEN review IS NULL THEN 'instances/' || id ELSE 'cases/' || business_key END AS subject
       FROM instances WHERE id = ANY($1)`,
      [chains],
    );
    return new Map(rows.map(({ id, subject }) => [id, subject]));
  },

  async *disagreements(tx) {
    yield* instances(tx);
    yield* deployments(tx);
  },
};

const UNMATCHED_HEADS = `
  SELECT coalesce(i.id, e.chain) AS chain, i.audit_seq AS remembered, e.seq
  FROM (SELECT id, audit_seq, audit_hash FROM instances WHERE parent_id IS NULL) i
  FULL JOIN (SELECT DISTINCT ON (chain) chain, seq, hash FROM audit_entries WHERE subject IS NULL ORDER BY chain DESC, seq DESC) e
    ON e.chain = i.id
  WHERE (i.audit_seq, i.audit_hash) IS DISTINCT FROM (e.seq, e.hash)`;

async function* instances(tx: Queryable): AsyncGenerator<Break> {
  type Unmatched = { chain: string; remembered: number | null; seq: number | null };
  for await (const { chain, remembered, seq } of inBatches<Unmatched>(tx, UNMATCHED_HEADS)) {
    const detail =
      remembered === null
        ? 'The process instance has been removed, though its entries remain.'
        : `The process instance has had ${remembered} entries, and ${remembered === seq ? 'the last was another' : `the trail ends at ${seq ?? 0}`}.`;
    yield { kind: 'record', chain, subject: null, detail };
  }
}

interface DeploymentRow {
  subject: string;
  stored: {
    deployed_by: string | null;
    approved_by: string | null;
    files: Record<string, string> | null;
    /** Whether any part of it is live, or counts as approved, ahead of the deployment itself. */
    ahead: boolean;
  } | null;
  entries: { actor: string | null; events: string }[] | null;
}

const DEPLOYMENTS = `
  SELECT subject, stored, entries FROM (
    SELECT 'deployments/' || id AS subject, json_build_object('deployed_by', deployed_by, 'approved_by', approved_by,
      'files', (SELECT json_object_agg(name, encode(sha256(content), 'hex')) FROM resources WHERE deployment_id = d.id),
      'ahead', EXISTS (SELECT FROM parts WHERE deployment_id = d.id AND live AND d.live_at IS NULL)
        OR EXISTS (SELECT FROM definitions WHERE deployment_id = d.id AND approved AND NOT d.approved)) AS stored
    FROM deployments d
  ) kept FULL JOIN (
    SELECT subject, json_agg(json_build_object('actor', actor, 'events', events::text) ORDER BY seq) AS entries
    FROM audit_entries WHERE subject LIKE 'deployments/%' GROUP BY subject
  ) trail USING (subject)`;

async function* deployments(tx: Queryable): AsyncGenerator<Break> {
  for await (const row of inBatches<DeploymentRow>(tx, DEPLOYMENTS, 50)) {
    for (const detail of faultsOf(row)) yield { kind: 'record', chain: null, subject: row.subject, detail };
  }
}

function faultsOf({ stored, entries }: DeploymentRow): string[] {
  if (!stored) return ['The deployment has been removed, though its entries remain.'];
  const events = eventsIn(entries ?? []);
  const [deployed, approved] = ['deployed', 'approved'].map((type) =>
    events.find((event) => event.type === type),
  );
  if (!deployed) return ['The trail does not say that this was deployed.'];
  const [was, is] = [
    new Map(Object.entries(deployed.files ?? {})),
    new Map(Object.entries(stored.files ?? {})),
  ];
  const changed = [...new Set([...was.keys(), ...is.keys()])].filter(
    (name) => was.get(name) !== is.get(name),
  );
  const peopleAgree =
    deployed.actor === stored.deployed_by && (approved?.actor ?? null) === stored.approved_by;
  return [
    ...changed.map((name) => `The file ${name} is not the one that was deployed.`),
    ...(peopleAgree && !stored.ahead ? [] : ['Its author or its approval is not as the trail has it.']),
  ];
}

/** The events of some entries, each with its actor. An entry that was edited into nonsense has none. */
export function eventsIn(
  entries: { actor: string | null; events: string }[],
): (AuditEvent & { actor: string | null })[] {
  return entries.flatMap(({ actor, events }) =>
    [JSON.parse(events) as AuditEvent | AuditEvent[]].flat().map((event) => ({ ...event, actor })),
  );
}
