import { sql, type Queryable } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';

const KEPT = '30 days';
export const BATCH = 5_000;
const HOUR_MS = 3_600_000;

const forget = sql(`
  DELETE FROM seam_inbox WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM seam_inbox WHERE received_at < now() - interval '${KEPT}' LIMIT ${BATCH} FOR UPDATE SKIP LOCKED))
  RETURNING 1`);

/** A message's id only saves handling it again. One that is forgotten is told by its conversation's state, which is kept. */
export function forgetReceived(db: Queryable): BackgroundLoop {
  return new BackgroundLoop({
    name: 'forgetting old seam messages',
    pollMs: HOUR_MS,
    work: async () => ((await db.query(forget)).length === BATCH ? 100 : undefined),
  });
}
