import { sql, type Transaction } from '@countersign/database';

const lapse = sql(
  "UPDATE questions SET state = 'withdrawn', closed_at = $2 WHERE root_id = $1 AND state = 'open'",
);

/** When a review ends, nobody need answer its questions any more. */
export function lapseQuestions(tx: Transaction, rootId: string, now: number): void {
  tx.send(lapse, [rootId, new Date(now)]);
}
