import { setImmediate } from 'node:timers/promises';
import type { PoolClient } from 'pg';
import type { DataSource, QueryRunner } from 'typeorm';
import type { Parameter, Queryable, Statement } from './statement.js';
import { execute } from './transaction.js';

const MAX_TOGETHER = 32;

interface Trip {
  runner: QueryRunner;
  client: Promise<PoolClient>;
  asked: number;
  answered: number;
}

/**
 * Reads that are asked for in one turn of the event loop travel together on one connection, since waking a backend
 * costs more than a lookup by key. Each fails alone. A slow one would delay the others, so use it only for those
 * that read few rows and take no lock.
 */
export class Lookups implements Queryable {
  private boarding: Trip | undefined;

  constructor(private readonly orm: DataSource) {}

  async query<Row>(statement: Statement<Row> | string, parameters?: readonly Parameter[]): Promise<Row[]> {
    const trip = (this.boarding ??= this.openTrip());
    if (++trip.asked === MAX_TOGETHER) this.boarding = undefined;
    try {
      return await execute(await trip.client, statement, parameters);
    } finally {
      if (++trip.answered === trip.asked) await trip.runner.release();
    }
  }

  private openTrip(): Trip {
    const runner = this.orm.createQueryRunner();
    const client = setImmediate().then(() => {
      if (this.boarding?.runner === runner) this.boarding = undefined;
      return runner.connect() as Promise<PoolClient>;
    });
    return { runner, client, asked: 0, answered: 0 };
  }
}
