import { log } from '@countersign/runtime';
import type { PoolClient } from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { Lookups } from './lookups.js';
import { migrate, type MigrationClass } from './migrations.js';
import { isContention } from './sql-state.js';
import type { Parameter, Queryable, Statement } from './statement.js';
import { execute, runTransaction, type Transaction } from './transaction.js';
import { Wakeups } from './wakeups.js';
import { SERVER_KEEPALIVE, connectionOptions, type WatchedConfig } from './watched-client.js';

export interface DatabaseOptions extends Pick<WatchedConfig, 'silenceMs'> {
  url: string;
  /** The only schema on the search path, so an owner cannot read another's tables by accident. */
  schema: string;
  migrations: MigrationClass[];
  entities?: DataSourceOptions['entities'];
  poolSize?: number;
}

/** A frozen process gives up its locks after this long. */
const IDLE_IN_TRANSACTION_MS = 60_000;
const CONTENDED_ATTEMPTS = 8;

/** One owner's schema. */
export class Database implements Queryable {
  private constructor(
    readonly orm: DataSource,
    readonly wakeups: Wakeups,
    readonly lookups: Queryable = new Lookups(orm),
  ) {}

  /** Migrates, then connects. */
  static async open({
    url,
    schema,
    migrations,
    entities,
    poolSize = 10,
    silenceMs,
  }: DatabaseOptions): Promise<Database> {
    await migrate(url, schema, migrations);
    const orm = new DataSource({
      type: 'postgres',
      url,
      schema,
      entities,
      poolSize,
      installExtensions: false,
      applicationName: `countersign ${schema}`,
      poolErrorHandler: (err: unknown) => log.warn({ err, schema }, 'an idle database connection was lost'),
      extra: {
        ...connectionOptions(),
        silenceMs,
        idleTimeoutMillis: 300_000,
        idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
        // A prepared statement keeps the plan that it got while its table was tiny, however fast the table grows.
        options: `-c search_path=${schema} -c jit=off -c enable_seqscan=off ${SERVER_KEEPALIVE}`,
      },
    });
    await orm.initialize();
    return new Database(orm, new Wakeups(url, schema));
  }

  async query<Row>(statement: Statement<Row> | string, parameters?: readonly Parameter[]): Promise<Row[]> {
    const runner = this.orm.createQueryRunner();
    try {
      return await execute((await runner.connect()) as PoolClient, statement, parameters);
    } finally {
      await runner.release();
    }
  }

  /** Commits when `work` returns, and rolls back when it throws. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return runTransaction(this.orm.createQueryRunner(), 'BEGIN ISOLATION LEVEL READ COMMITTED', work);
  }

  /**
   * Runs `work` again if it loses a deadlock, or another transaction inserts its key first. That stands in for
   * locking a row that does not exist yet. `work` must have no effects outside the transaction.
   */
  async contendedTransaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.transaction(work);
      } catch (error) {
        if (attempt === CONTENDED_ATTEMPTS || !isContention(error)) throw error;
      }
    }
  }

  /** For reports: every statement of `work` sees the database at one instant, and may scan whole tables. */
  snapshot<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return runTransaction(
      this.orm.createQueryRunner(),
      'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
      (tx) => {
        tx.send('SET LOCAL enable_seqscan = on');
        return work(tx);
      },
    );
  }

  /** For readiness: rejects unless the server answers. */
  async ping(): Promise<void> {
    await this.query('SELECT 1');
  }

  async close(): Promise<void> {
    await this.wakeups.close();
    await this.orm.destroy();
  }
}
