import type { PoolClient } from 'pg';
import type { EntityManager, QueryRunner } from 'typeorm';
import type { Parameter, Queryable, Statement } from './statement.js';

/**
 * Statements are pipelined: those issued in one tick travel together and run in order. BEGIN goes with the
 * first, and COMMIT with any that were `send`, so "load, decide, write" costs two round trips.
 */
export interface Transaction extends Queryable {
  /** Issues a write without waiting for it. If it fails, so does the transaction. */
  send(statement: Statement<unknown> | string, parameters?: readonly Parameter[]): void;
  /** Runs once the commit has succeeded, and never after a rollback. It must not throw. */
  afterCommit(callback: () => void): void;
  /** TypeORM, inside this transaction. */
  readonly manager: EntityManager;
}

export async function runTransaction<Result>(
  runner: QueryRunner,
  begin: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const client = (await runner.connect()) as PoolClient;
  // Tells TypeORM to join this transaction instead of opening, and committing, one of its own.
  Object.assign(runner, { isTransactionActive: true, transactionDepth: 1 });

  const sent: Promise<unknown>[] = [];
  const callbacks: (() => void)[] = [];
  let firstFailure: { error: unknown } | undefined;
  let ended = false;
  const tx: Transaction = {
    manager: runner.manager,
    query(statement, parameters) {
      if (ended) return Promise.reject(new Error('A statement was issued after its transaction had ended.'));
      return execute(client, statement, parameters);
    },
    send(statement, parameters) {
      sent.push(tx.query(statement, parameters).catch((error: unknown) => (firstFailure ??= { error })));
    },
    afterCommit: (callback) => callbacks.push(callback),
  };

  let result: Result;
  try {
    tx.send(begin);
    result = await work(tx);
    ended = true;
    const { command } = await client.query('COMMIT');
    if (command !== 'COMMIT') throw new Error('A statement failed, so the transaction was rolled back.');
  } catch (error) {
    ended = true;
    // If this fails the connection is gone, and the server rolls back by itself.
    await client.query('ROLLBACK').catch(() => undefined);
    await Promise.all(sent);
    // Whatever follows a failed write can only say "the transaction is aborted".
    throw firstFailure ? firstFailure.error : error;
  } finally {
    await runner.release();
  }
  for (const callback of callbacks) callback();
  return result;
}

export async function execute<Row>(
  client: PoolClient,
  statement: Statement<Row> | string,
  parameters: readonly Parameter[] = [],
): Promise<Row[]> {
  const { stream } = client.connection;
  stream.cork();
  process.nextTick(() => stream.uncork());
  const query = typeof statement === 'string' ? { text: statement } : statement;
  const result = await client.query({ ...query, values: parameters as Parameter[] });
  return result.rows as Row[];
}
