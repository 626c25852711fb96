import { createHash } from 'node:crypto';
import { sql, type Transaction } from '@countersign/database';
import type { ReviewEnded, SagaPort, SagaRequest } from '@countersign/engine';
import { digestOfFacts, type Outbox } from '@countersign/seam';

const insertRequest = sql('INSERT INTO saga_requests (correlation_id, root_id, key) VALUES ($1, $2, $3)');

const decideCase = sql<{
  correlation_id: string;
  step: string;
  facts_json: string;
}>(`
  UPDATE cases SET outcome = $2 WHERE instance_id = $1 AND state = 'open'
  RETURNING correlation_id, step, facts_json`);

/** What the engine tells sagas. Each message is written in the transaction of the command that caused it. */
export class Outgoing implements SagaPort {
  constructor(private readonly outbox: Outbox) {}

  requestSaga(tx: Transaction, { rootId, key, saga, input, model, approved }: SagaRequest): void {
    const correlationId = correlationIdOf(rootId, key);
    tx.send(insertRequest, [correlationId, rootId, key]);
    this.outbox.add(tx, {
      correlationId,
      step: 'start',
      body: { $case: 'sagaRequested', value: { saga, model, approved, inputJson: JSON.stringify(input) } },
    });
  }

  /** A review that the saga withdrew is not answered. One that ended in any other way is, if only with `none`. */
  async reviewEnded(tx: Transaction, { instanceId, outcome = 'none', votes }: ReviewEnded): Promise<void> {
    const [decided] = await tx.query(decideCase, [instanceId, outcome]);
    if (!decided) return;
    const value = {
      outcome,
      votes: votes.map(({ subject, decision, groups, ticked }) => ({ subject, decision, groups, ticked })),
      factsDigest: digestOfFacts(decided.facts_json),
      processInstanceId: instanceId,
    };
    this.outbox.add(tx, {
      correlationId: decided.correlation_id,
      step: decided.step,
      body: { $case: 'processDecided', value },
    });
  }
}

/** 61 characters, whatever the element is called. It begins with the instance's id, so that a person can trace it. */
function correlationIdOf(rootId: string, key: string): string {
  return `${rootId}.${createHash('sha256').update(key).digest('hex').slice(0, 24)}`;
}
