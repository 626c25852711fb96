import type { Caller } from '@countersign/auth';
import { sketch, type JsonObject } from '@countersign/bpmn';
import { Database } from '@countersign/database';
import type { Handler } from '@countersign/handlers';
import { createTestDatabase, type TestDatabase } from '@countersign/testing';
import { Engine, type EngineOptions } from '../engine.js';
import { EngineTables1798761700000 } from '../migration.js';
import type { ListName } from '../queries/index.js';
import type { Row } from '../queries/listing.js';

export const person = (subject: string, ...roles: string[]): Caller => ({ subject, roles });
export const modeller = person('modeller', 'modellers');
export const officer1 = person('officer-1', 'compliance');
export const officer2 = person('officer-2', 'compliance');
export const supervisor = person('supervisor', 'compliance', 'compliance-supervisors');
export const operator = person('operator', 'operators');
export const auditor = person('auditor', 'auditors');

/** A service task that does whatever the test has put in `TestEngines.work` under its id. */
export function serviceTask(id: string, attributes = '', inside = ''): string {
  return `<serviceTask id="${id}" flowable:delegateExpression="\${work}" ${attributes}>${inside}</serviceTask>`;
}

/** Nodes of the engine on one new database, each with connections of its own, and a clock that a test can move on. */
export class TestEngines {
  work: Record<string, Handler> = {};
  skippedMs = 0;
  engine!: Engine;
  db!: Database;
  private readonly nodes: { engine: Engine; db: Database }[] = [];
  private models = 0;

  static async open(): Promise<TestEngines> {
    const engines = new TestEngines(await createTestDatabase());
    Object.assign(engines, await engines.addNode());
    await engines.db.query('CREATE TABLE sent_to_sagas (key text)');
    return engines;
  }

  private constructor(private readonly database: TestDatabase) {}

  async addNode(
    options: Partial<EngineOptions> = {},
    poolSize?: number,
  ): Promise<{ engine: Engine; db: Database }> {
    const db = await Database.open({
      url: this.database.url,
      schema: 'tasks',
      poolSize,
      migrations: [EngineTables1798761700000],
    });
    const engine = new Engine({
      db,
      now: () => Date.now() + this.skippedMs,
      handlers: { work: (context) => this.work[context.elementId]?.(context) },
      sagas: {
        requestSaga: (tx, { key }) => tx.send('INSERT INTO sent_to_sagas VALUES ($1)', [key]),
        reviewEnded: () => Promise.reject(new Error('These tests start no reviews.')),
      },
      ...options,
    });
    this.nodes.push({ engine, db });
    return { engine, db };
  }

  /** Returns the model's key. */
  async deploy(...parts: string[]): Promise<string> {
    const key = `model${++this.models}`;
    const content = Buffer.from(sketch.diagram(key, ...parts));
    await this.engine.deployments.deploy(modeller, key, [{ name: `${key}.bpmn`, content }]);
    return key;
  }

  async start(key: string, variables: JsonObject = {}, by = modeller): Promise<string> {
    return (
      await this.engine.instances.start(by, { by: 'key', definition: key, variables: listOf(variables) })
    ).id;
  }

  /** Deploys and starts. */
  async run(...parts: string[]): Promise<string> {
    return this.start(await this.deploy(...parts));
  }

  async rows(list: ListName, processInstanceId: string): Promise<Row[]> {
    return (await this.engine.list(auditor, list, { processInstanceId, size: 1_000 })).data;
  }

  async openTasks(instanceId: string): Promise<unknown[]> {
    return (await this.rows('openTasks', instanceId)).map((task) => task.taskDefinitionKey).sort();
  }

  async visited(instanceId: string): Promise<unknown[]> {
    return (await this.rows('historicActivities', instanceId)).map((activity) => activity.activityId);
  }

  async taskAt(instanceId: string, elementId: string): Promise<string> {
    const task = (await this.rows('openTasks', instanceId)).find(
      (row) => row.taskDefinitionKey === elementId,
    );
    if (!task) throw new Error(`No task is open at ${elementId}.`);
    return task.id;
  }

  complete(taskId: string, by = officer1, variables: JsonObject = {}, engine = this.engine): Promise<void> {
    return engine.tasks.act(by, taskId, { action: 'complete' }, listOf(variables));
  }

  skip(ms: number): void {
    this.skippedMs += ms;
    for (const topic of ['timers', 'jobs']) this.db.wakeups.ring(topic);
  }

  async stopJobs(): Promise<void> {
    await Promise.all(this.nodes.map(({ engine }) => engine.stop()));
  }

  async close(): Promise<void> {
    await this.stopJobs();
    await Promise.all(this.nodes.map(({ db }) => db.close()));
    await this.database.drop();
  }
}

function listOf(variables: JsonObject) {
  return Object.entries(variables).map(([name, value]) => ({ name, value }));
}

/** A promise that the test settles. */
export function gate(): { opened: Promise<void>; open: () => void } {
  const { promise, resolve } = Promise.withResolvers<undefined>();
  return { opened: promise, open: () => resolve(undefined) };
}
