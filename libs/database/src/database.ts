import { log } from '@countersign/runtime';
import type { Pool, PoolClient } from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { migrate, type MigrationClass } from './migrations.js';
import { isContention } from './sql-state.js';
import type { Parameter, Queryable, Statement } from './statement.js';
import { execute, runTransaction, type Transaction } from './transaction.js';
import { Wakeups } from './wakeups.js';

export interface DatabaseOptions {
  url: string;
  /** The only schema on the search path, so an owner cannot read another's tables by accident. */
  schema: string;
  migrations: MigrationClass[];
  entities?: DataSourceOptions['entities'];
  poolSize?: number;
}

const CONNECT_TIMEOUT_MS = 10_000;
/** A frozen process gives up its locks after this long. */
const IDLE_IN_TRANSACTION_MS = 60_000;
const CONTENDED_ATTEMPTS = 8;

/** One owner's schema. */
export class Database implements Queryable {
  private constructor(
    readonly orm: DataSource,
    readonly wakeups: Wakeups,
  ) {}

  /** Migrates, then connects. */
  static async open({
    url,
    schema,
    migrations,
    entities,
    poolSize = 10,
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
      connectTimeoutMS: CONNECT_TIMEOUT_MS,
      poolErrorHandler: (err: unknown) => log.warn({ err, schema }, 'an idle database connection was lost'),
      extra: {
        pipeline: true,
        keepAlive: true,
        keepAliveInitialDelayMillis: 10_000,
        idleTimeoutMillis: 300_000,
        idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
        // A prepared statement keeps the plan that it got while its table was tiny, however fast the table grows.
        options: `-c search_path=${schema} -c jit=off -c enable_seqscan=off`,
      },
    });
    await orm.initialize();
    // A connection that dies in use fails its statements; without a listener it would also end the process.
    const { master } = orm.driver as unknown as { master: Pool };
    master.on('acquire', (client) => {
      if (!client.listeners('error').includes(ignore)) client.on('error', ignore);
    });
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

function ignore(): void {
  return undefined;
}
