import { inBatches, type Break, type Owner } from '@countersign/audit';
import type { Queryable } from '@countersign/database';
import { ENGINE_RECORDS, eventsIn, type Vote } from '@countersign/engine';
import { digestOfFacts } from '@countersign/seam';

interface StoredCase {
  id: string;
  correlation_id: string | null;
  facts_json: string | null;
  outcome: string | null;
  votes: Vote[] | null;
  notes: { id: string; sha256: string | null; message: string | null }[] | null;
  entries: Parameters<typeof eventsIn>[0] | null;
}

const CASES = `
  SELECT id, correlation_id, facts_json, outcome, review -> 'votes' AS votes,
    (SELECT json_agg(json_build_object('id', id, 'sha256', encode(sha256(content), 'hex'), 'message', detail ->> 'message'))
      FROM task_notes WHERE root_id = kept.id) AS notes,
    (SELECT json_agg(json_build_object('actor', actor, 'events', events::text) ORDER BY seq)
      FROM audit_entries WHERE chain = kept.id) AS entries
  FROM ((SELECT id, review FROM instances WHERE review IS NOT NULL AND parent_id IS NULL) i
    FULL JOIN (SELECT instance_id AS id, * FROM cases WHERE instance_id IS NOT NULL) c USING (id)) kept`;

/** The engine's records, and each case's facts, votes and notes, as a verification holds them against the trail. */
export const CASE_RECORDS: Owner = {
  ...ENGINE_RECORDS,

  async *disagreements(tx) {
    yield* ENGINE_RECORDS.disagreements(tx);
    for await (const stored of inBatches<StoredCase>(tx, CASES, 100)) yield* breaksOf(stored);
  },
};

/** The same for one instance. None if it is no review. */
export async function disagreementsAbout(tx: Queryable, instanceId: string): Promise<Break[]> {
  return (await tx.query<StoredCase>(`${CASES} WHERE id = $1`, [instanceId])).flatMap(breaksOf);
}

function breaksOf(stored: StoredCase): Break[] {
  const events = eventsIn(stored.entries ?? []);
  const named = events[0]?.correlationId ?? stored.correlation_id;
  const subject = typeof named === 'string' ? `cases/${named}` : null;
  return faultsOf(stored, events).map((detail) => ({ kind: 'record', chain: stored.id, subject, detail }));
}

function faultsOf(stored: StoredCase, events: ReturnType<typeof eventsIn>): string[] {
  const { facts_json: facts, votes, outcome } = stored;
  if (facts === null) return ['The case has been removed, though its process instance remains.'];
  if (votes === null) return ['The case has lost its process instance.'];
  const started = events.find(({ type }) => type === 'started');
  const cast = events.flatMap(({ type, actor, variables }) => {
    const { decision, reason } = (variables ?? {}) as Record<string, unknown>;
    const isVote = type === 'task-completed' && typeof decision === 'string' && typeof reason === 'string';
    return isVote ? [[actor, decision, reason]] : [];
  });
  const added = events.filter(({ type }) => type === 'comment-added' || type === 'attachment-added');
  const checks = {
    'facts are':
      started?.factsDigest === digestOfFacts(facts) && started.correlationId === stored.correlation_id,
    'votes are': same(
      cast,
      votes.map(({ subject, decision, reason }) => [subject, decision, reason]),
    ),
    'outcome is': outcome === null || outcome === 'none' || cast.some(([, decision]) => decision === outcome),
    'comments or attachments are': same(added.map(noteOf).sort(), (stored.notes ?? []).map(noteOf).sort()),
  };
  return Object.entries(checks).flatMap(([what, agrees]) =>
    agrees ? [] : `Its ${what} not as in the trail.`,
  );
}

const noteOf = ({ id, sha256, message }: Record<string, unknown>) => JSON.stringify([id, sha256, message]);
const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
