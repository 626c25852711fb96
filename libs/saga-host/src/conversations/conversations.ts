import type { seam } from '@countersign/contracts';
import { sql, toJson, type Database, type Queryable, type Transaction } from '@countersign/database';
import { Outbox, digestOfFacts, type SeamBody } from '@countersign/seam';
import type { Run } from '../runs/run.js';
import { barredFrom, type Conversation, type Terms } from './conversation.js';

const find = sql<Conversation>(`
  SELECT correlation_id AS "correlationId", step, topic, attempt, terms, facts_digest AS "factsDigest", state, outcome,
    decision, due_at AS "dueAt", opened_at AS "openedAt", closed_at AS "closedAt"
  FROM conversation WHERE correlation_id = ANY ($1) ORDER BY correlation_id, topic, attempt`);

const insert = sql(`
  WITH talking AS (UPDATE run SET has_conversations = true WHERE correlation_id = $1 AND NOT has_conversations)
  INSERT INTO conversation (correlation_id, step, topic, attempt, terms, facts_digest, due_at, opened_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`);

const close = sql(`
  UPDATE conversation SET state = $3, outcome = $4, decision = $5, closed_at = $6 WHERE correlation_id = $1 AND step = $2`);

const openAfter = sql<OpenReview>(`
  SELECT correlation_id AS "correlationId", step, opened_at AS "openedAt" FROM conversation
  WHERE state = 'open' AND correlation_id = ANY (ARRAY(
    SELECT DISTINCT correlation_id FROM conversation WHERE state = 'open' AND correlation_id > $1 ORDER BY 1 LIMIT $2))
  ORDER BY correlation_id, step`);

export interface OpenReview {
  correlationId: string;
  step: string;
  openedAt: Date;
}

export interface Question {
  topic: string;
  attempt: number;
  terms: Terms;
  facts: object;
  dueAt: Date;
}

/** The table of conversations, and the message that goes with each change. A change needs its run's lock. */
export class Conversations {
  private readonly outbox: Outbox;

  constructor(
    private readonly db: Database,
    private readonly clock: () => Date,
  ) {
    this.outbox = new Outbox(db);
  }

  of(db: Queryable, ...correlationIds: string[]): Promise<Conversation[]> {
    return db.query(find, [correlationIds]);
  }

  /** The open ones of the next `limit` sagas that have any. */
  openAfter(correlationId: string, limit: number): Promise<OpenReview[]> {
    return this.db.query(openAfter, [correlationId, limit]);
  }

  open(tx: Transaction, run: Run, { topic, attempt, terms, facts, dueAt }: Question): void {
    const step = attempt === 1 ? topic : `${topic}:${attempt}`;
    const factsJson = toJson(facts);
    const digest = digestOfFacts(factsJson);
    tx.send(insert, [run.correlationId, step, topic, attempt, toJson(terms), digest, dueAt, this.clock()]);
    const { model, outcomes, people: requiredPeople, arbiterGroup = '' } = terms;
    const initiator = barredFrom(terms, run.initiator);
    this.send(tx, run, step, {
      $case: 'processRequested',
      value: { model, factsJson, initiator, requiredPeople, outcomes, dueAt, arbiterGroup },
    });
  }

  decide(
    tx: Transaction,
    { correlationId, step }: Conversation,
    outcome: string,
    decision: seam.ProcessDecided,
  ): void {
    tx.send(close, [correlationId, step, 'decided', outcome, toJson(decision), this.clock()]);
  }

  /** Withdraws those of `conversations` that are still open. */
  withdraw(tx: Transaction, run: Run, conversations: Conversation[], reason: string): void {
    for (const { step } of conversations.filter(({ state }) => state === 'open')) {
      tx.send(close, [run.correlationId, step, 'withdrawn', null, null, this.clock()]);
      this.tellWithdrawn(tx, run, step, reason);
    }
  }

  /** Tells the engine that no answer to this step counts any more, and why. */
  tellWithdrawn(tx: Transaction, run: Run, step: string, reason: string): void {
    this.send(tx, run, step, { $case: 'processWithdrawn', value: { reason } });
  }

  /** Tells the engine how a run ended, and which decisions counted. */
  tellEnding(tx: Transaction, run: Run, conversations: Conversation[]): void {
    const countedSteps = conversations
      .filter(({ outcome }) => outcome && outcome !== 'none')
      .map(({ step }) => step);
    const value = { status: run.status, reason: run.reason ?? '', countedSteps };
    this.send(tx, run, '', { $case: 'sagaEnded', value });
  }

  private send(tx: Transaction, { correlationId, trace }: Run, step: string, body: SeamBody): void {
    this.outbox.add(tx, { correlationId, step, body, trace: trace ?? undefined });
  }
}
