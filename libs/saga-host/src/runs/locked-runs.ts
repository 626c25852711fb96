import { sql, type Database, type Transaction } from '@countersign/database';
import type { Conversation } from '../conversations/conversation.js';
import type { Conversations } from '../conversations/conversations.js';
import { RUN_COLUMNS, type Run } from './run.js';

const lock = sql<Run>(`SELECT ${RUN_COLUMNS} FROM run WHERE correlation_id = $1 FOR NO KEY UPDATE`);

/** Whatever changes a run's conversations takes the run's lock first, so the first to come wins for good. */
export class LockedRuns {
  constructor(
    private readonly db: Database,
    private readonly conversations: Conversations,
  ) {}

  async lock(tx: Transaction, correlationId: string): Promise<[Run | undefined, Conversation[]]> {
    const [[run], conversations] = await Promise.all([
      tx.query(lock, [correlationId]),
      this.conversations.of(tx, correlationId),
    ]);
    return [run, conversations];
  }

  /** A transaction on a run that must exist. */
  with<Result>(
    correlationId: string,
    work: (tx: Transaction, run: Run, conversations: Conversation[]) => Result | Promise<Result>,
  ): Promise<Result> {
    return this.db.transaction(async (tx) => {
      const [run, conversations] = await this.lock(tx, correlationId);
      if (!run) throw new Error(`Expected a saga under the CorrelationID ${correlationId}, but found none.`);
      return work(tx, run, conversations);
    });
  }
}
