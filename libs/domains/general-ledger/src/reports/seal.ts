import assert from 'node:assert';
import { sql, sqlState, type Database } from '@countersign/database';
import { Refusal } from '@countersign/runtime';

/**
 * Returns the time that a report is to end at: the one wanted, or the present if that is earlier. By then every
 * line before it has committed, and no posting will be given an earlier time, even if a clock is set back.
 */
export type Seal = (wanted: Date | undefined) => Promise<Date>;

const LOCK_NOT_AVAILABLE = '55P03';

const seal = sql<{ sealed: Date }>('SELECT seal_before($1, $2) AS sealed');

export function sealing(db: Database, clock: () => Date | null): Seal {
  return async (wanted) => {
    const [row] = await db.query(seal, [wanted ?? null, clock()]).catch((error: unknown) => {
      if (sqlState(error) !== LOCK_NOT_AVAILABLE) throw error;
      throw new Refusal('unavailable', 'A posting in that period has yet to commit. Ask again.');
    });
    assert(row, 'Expected the journal to be sealed.');
    return row.sealed;
  };
}
