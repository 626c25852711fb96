import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Stack } from '@countersign/local-stack';
import pg from 'pg';
import { checkBooks, openBank, randomPayment } from '../bank.js';
import { restCaller, type Caller } from '../callers.js';
import { COUNTERSIGN, selectNumber } from '../engines/contenders.js';
import { ProcessApi } from '../engines/rest.js';
import type { Home } from './home.js';
import { People } from './people.js';

/** Payments through the payment service, with the people's work on the task service. */
export class AsSaga implements Home {
  readonly name = 'Saga';
  readonly people: People;
  private readonly api: ProcessApi;
  private readonly db: pg.Client;
  private caller: Caller | undefined;
  private accepted = 0;
  private emptyTemporalBytes = 0;

  constructor(private readonly stack: Stack) {
    this.api = new ProcessApi(stack.urls.tasks, COUNTERSIGN.signIn(stack));
    this.people = new People({ api: this.api });
    this.db = new pg.Client(stack.urls.postgres);
  }

  async start(domainsPort: number): Promise<void> {
    await this.db.connect();
    await openBank(this.stack);
    await this.people.deploy(domainsPort);
    this.caller = await restCaller(this.stack);
    this.emptyTemporalBytes = await this.temporalBytes();
  }

  /** Under overload the service turns payments away, which the engines never do. Those do not count as settled. */
  async pay(): Promise<void> {
    if (await this.caller?.offer(randomPayment())) this.accepted++;
  }

  async progress(): ReturnType<Home['progress']> {
    const settled = await selectNumber(
      this.db,
      "SELECT count(*) FROM saga.run WHERE saga = 'payment' AND status = 'settled'",
    );
    return { settled, unfinished: this.accepted - settled };
  }

  async check(): Promise<void> {
    const found = [
      (await this.progress()).settled,
      await selectNumber(this.db, COUNTERSIGN.counts.completedTasks),
    ];
    const expected = [this.accepted, 2 * this.people.cases];
    if (found.join() !== expected.join())
      throw new Error(`Expected ${expected.join(' payments and ')} tasks, but found ${found.join(' and ')}.`);
    await checkBooks(this.stack);
  }

  /** Over all its payments, since people's work is not in this store. */
  async temporalBytesPerPayment(): Promise<number> {
    return ((await this.temporalBytes()) - this.emptyTemporalBytes) / this.accepted;
  }

  /** Its tables and indexes in PostgreSQL. The domains' own are left out, as they are for the engines. */
  async storedBytes(): Promise<number> {
    await this.db.query('VACUUM FULL');
    return selectNumber(
      this.db,
      "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = 'saga'",
    );
  }

  async close(): Promise<void> {
    this.caller?.close();
    this.api.close();
    await this.db.end();
  }

  private async temporalBytes(): Promise<number> {
    const copy = join(this.stack.folder, 'compact.db');
    {
      using store = new DatabaseSync(join(this.stack.folder, 'temporal', 'temporal.db'), {
        readOnly: true,
        // Temporal's schema has them.
        enableDoubleQuotedStringLiterals: true,
      });
      store.prepare('VACUUM INTO ?').run(copy);
    }
    const { size } = await stat(copy);
    await rm(copy);
    return size;
  }
}
