import { sql, toJson, type Transaction } from '@countersign/database';

/** Shared locks: once a revocation has been answered, no payment is still using the clearance. */
const active = sql<{ scope: string; id: string }>(`
  SELECT scope, c.id::text FROM clearance c WHERE scope = ANY ($1) AND revoked_at IS NULL AND expires_at > $2
  ORDER BY c.id FOR SHARE`);

const insert = sql(`
  INSERT INTO clearance_use (clearance_id, correlation_id, round, used_at)
  SELECT *, $2::timestamptz FROM json_to_recordset($1) u("clearanceId" bigint, "correlationId" text, round integer)`);

export interface Use {
  clearanceId: string;
  correlationId: string;
  round: number;
}

/** The id of the newest clearance of each scope that has one. */
export async function activeClearances(
  tx: Transaction,
  scopes: string[],
  now: Date,
): Promise<Map<string, string>> {
  const rows = scopes.length > 0 ? await tx.query(active, [scopes, now]) : [];
  return new Map(rows.map(({ scope, id }) => [scope, id]));
}

export function recordUses(tx: Transaction, uses: Use[], now: Date): void {
  if (uses.length > 0) tx.send(insert, [toJson(uses), now]);
}
