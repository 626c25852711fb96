import { sql, type Database, type Transaction } from '@countersign/database';
import { log } from '@countersign/runtime';

export type AlertKind = 'message-parked' | 'decision-refused' | 'conflicting-decision';

export interface Alert {
  kind: AlertKind;
  correlationId?: string | undefined;
  step?: string | undefined;
  detail: string;
}

const insert = sql<{ id: string }>(`
  INSERT INTO seam_alert (kind, correlation_id, step, detail) VALUES ($1, $2, $3, $4)
  ON CONFLICT DO NOTHING RETURNING id`);

const newestFirst = sql<Alert & { id: string; raisedAt: Date }>(`
  SELECT id, kind, correlation_id AS "correlationId", step, detail, raised_at AS "raisedAt"
  FROM seam_alert WHERE $1::bigint IS NULL OR id < $1 ORDER BY id DESC LIMIT $2`);

/** What an operator must look into. Each is stored once, and logged as an error with the field `alert`. */
export class Alerts {
  constructor(private readonly db: Database) {}

  async raise(tx: Transaction, { kind, correlationId, step, detail }: Alert): Promise<void> {
    const [raised] = await tx.query(insert, [kind, correlationId ?? null, step ?? null, detail]);
    if (raised) tx.afterCommit(() => log.error({ alert: kind, correlationId, step }, detail));
  }

  list(page: {
    before?: string | undefined;
    limit: number;
  }): Promise<(Alert & { id: string; raisedAt: Date })[]> {
    return this.db.query(newestFirst, [page.before ?? null, page.limit]);
  }
}
