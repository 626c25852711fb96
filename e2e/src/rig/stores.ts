import { eventually } from '@countersign/testing';
import pg from 'pg';

export interface Hold {
  /** Resolves once this many connections wait, for the table or for each other. */
  untilWaiting(count?: number): Promise<void>;
  release(): Promise<void>;
}

/** A test's own way into the services' database. */
export class Stores {
  private readonly pool: pg.Pool;

  constructor(url: string) {
    this.pool = new pg.Pool({ connectionString: url });
    // The pool ends before its sockets have closed, so it may still hear the server stop.
    this.pool.on('error', () => undefined);
  }

  async query<Row extends object>(text: string, values: unknown[] = []): Promise<Row[]> {
    return (await this.pool.query<Row>(text, values)).rows;
  }

  /** Stops every write to a table. Holding an inbox delays that side's messages, on either transport. */
  async hold(table: string): Promise<Hold> {
    const { commit } = await this.begin(`LOCK TABLE ${table} IN SHARE MODE`);
    return {
      untilWaiting: (count = 1) =>
        eventually(async () => {
          const waiting = await this.query("SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'");
          if (waiting.length < count)
            throw new Error(`Expected ${count} to wait for ${table}, but ${waiting.length} do.`);
        }, 60_000),
      release: commit,
    };
  }

  /** Runs a statement, and leaves its transaction open. */
  async begin(statement: string): Promise<{ commit: () => Promise<void> }> {
    const client = await this.pool.connect();
    await client.query(`BEGIN; ${statement}`);
    return {
      async commit() {
        await client.query('COMMIT');
        client.release();
      },
    };
  }

  /** A digest of every row of every table, less the queues that empty themselves and what is derived from the others. */
  async fingerprint(): Promise<Record<string, string | undefined>> {
    const tables = await this.query<{ name: string }>(`
      SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
      WHERE schemaname NOT IN ('pg_catalog', 'information_schema') 
        AND tablename NOT IN ('seam_in_flight', 'event_publisher', 'payment_tally', 'payment_tally_cursor', 'last_reconciliation',
          'audit_checkpoints')`);
    const digests = tables.map(async ({ name }) => {
      const [row] = await this.query<{ md5: string }>(
        `SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM ${name} t`,
      );
      return [name, row?.md5] as const;
    });
    return Object.fromEntries(await Promise.all(digests));
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
