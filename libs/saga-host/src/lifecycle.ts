import { sql, toJson } from '@countersign/database';
import type { Ending } from '@countersign/saga';
import type { Conversation } from './conversations/conversation.js';
import type { Conversations } from './conversations/conversations.js';
import { WITHDRAWN } from './conversations/next-move.js';
import type { LockedRuns } from './runs/locked-runs.js';
import { endingOf } from './runs/run.js';
import type { Runs } from './runs/runs.js';
import { reportEnding } from './telemetry/report-ending.js';

/** A member of a chunk leaves it, so as not to wait for its turn or its day. */
const storeCancel = sql(
  'UPDATE run SET cancel_requested_by = $2, news_at = now(), in_chunk = false WHERE correlation_id = $1',
);
const storeCause = sql('UPDATE run SET unwinding = $2 WHERE correlation_id = $1');

const isApproval = ({ terms }: Conversation) => terms.kind === 'approval';

/** How a run is cancelled, begins to unwind and ends. Each happens once, however often it is asked for. */
export class Lifecycle {
  constructor(
    private readonly lockedRuns: LockedRuns,
    private readonly runs: Runs,
    private readonly conversations: Conversations,
  ) {}

  /** Withdraws an open approval in the same transaction, so a cancel that comes first always beats the decision. */
  requestCancel(correlationId: string, actor: string): Promise<void> {
    return this.lockedRuns.with(correlationId, (tx, run, conversations) => {
      if (run.endedAt || run.cancelRequested) return;
      tx.send(storeCancel, [correlationId, actor]);
      this.conversations.withdraw(tx, run, conversations.filter(isApproval), WITHDRAWN.cancelled);
    });
  }

  async beginUnwinding(correlationId: string, cause: Ending): Promise<Ending | 'wait-out-the-outage'> {
    if (!cause.retryable && (await this.runs.unwindIfSilent({ id: correlationId, cause }))) return cause;
    return this.lockedRuns.with(correlationId, (tx, run, conversations) => {
      // A run with no memory cannot know that people were asked, or that the saga is over. The row does.
      if (cause.retryable && !run.unwinding && (run.hasConversations || run.endedAt))
        return 'wait-out-the-outage';
      if (run.unwinding) return run.unwinding;
      // Nobody waits for a payment in a file, and nobody could send it again alone.
      if (cause.retryable && run.batchId !== null) return 'wait-out-the-outage';
      tx.send(storeCause, [correlationId, toJson(cause)]);
      this.conversations.withdraw(tx, run, conversations.filter(isApproval), WITHDRAWN.unwinding);
      return cause;
    });
  }

  claimEnding(correlationId: string, ending: Ending): Promise<Ending> {
    return this.lockedRuns.with(correlationId, (tx, run) => {
      if (!run.unwinding) tx.send(storeCause, [correlationId, toJson(ending)]);
      return run.unwinding ?? ending;
    });
  }

  async end(correlationId: string, ending: Ending): Promise<Ending> {
    const silent = await this.runs.endIfSilent({ id: correlationId, ...ending });
    if (silent) {
      reportEnding(silent);
      return endingOf(silent);
    }
    return this.lockedRuns.with(correlationId, async (tx, run, conversations) => {
      const ended = await this.runs.endIn(tx, correlationId, ending);
      if (!ended) return endingOf(run);
      this.conversations.withdraw(tx, ended, conversations, WITHDRAWN.ended);
      this.conversations.tellEnding(tx, ended, conversations);
      tx.afterCommit(() => reportEnding(ended));
      return endingOf(ended);
    });
  }
}
