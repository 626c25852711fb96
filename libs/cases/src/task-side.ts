import { readFile, readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { Database } from '@countersign/database';
import { Engine, EngineTables1798761700000, type EngineOptions } from '@countersign/engine';
import { packageRoot } from '@countersign/runtime';
import { Outbox, SeamTables1798761600000, type SeamHandler } from '@countersign/seam';
import { CASE_RECORDS } from './case-records.js';
import { Cases } from './cases.js';
import { Incoming } from './incoming.js';
import { CaseTables1798761800000 } from './migration.js';
import { Outgoing } from './outgoing.js';
import { REVIEWERS } from './reviewers.js';

export interface TaskSideOptions extends Omit<EngineOptions, 'db' | 'sagas' | 'records'> {
  url: string;
  poolSize?: number;
}

/** The whole task side, with no transport: messages go in by `handler`, and come out in the outbox of `db`. */
export class TaskSide {
  readonly engine: Engine;
  readonly cases: Cases;
  readonly handler: SeamHandler;

  /** Migrates, and deploys each shipped model whose key has no deployment. Call `engine.startJobs()` for timers. */
  static async open({ url, poolSize = 20, ...options }: TaskSideOptions): Promise<TaskSide> {
    const migrations = [SeamTables1798761600000, EngineTables1798761700000, CaseTables1798761800000];
    const side = new TaskSide(await Database.open({ url, schema: 'tasks', migrations, poolSize }), options);
    await side.shipModels(join(packageRoot(), 'models'));
    return side;
  }

  private constructor(
    readonly db: Database,
    options: Omit<TaskSideOptions, 'url'>,
  ) {
    this.engine = new Engine({ ...options, db, records: CASE_RECORDS, sagas: new Outgoing(new Outbox(db)) });
    this.cases = new Cases(db, this.engine);
    this.handler = new Incoming(this.engine, options.now ?? Date.now);
  }

  async close(): Promise<void> {
    await this.engine.stop();
    await this.db.close();
  }

  /** `KEY.bpmn` is deployed together with the files `KEY.*`. */
  private async shipModels(folder: string): Promise<void> {
    const files = await readdir(folder);
    for (const { name: key } of files.map((file) => parse(file)).filter(({ ext }) => ext === '.bpmn')) {
      const resources = files
        .filter((name) => name.startsWith(`${key}.`))
        .map(async (name) => ({ name, content: await readFile(join(folder, name)) }));
      await this.engine.deployments.ship(key, await Promise.all(resources), { review: REVIEWERS.has(key) });
    }
  }
}
