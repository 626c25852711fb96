import { DataSource, MigrationExecutor, type MigrationInterface, type QueryRunner } from 'typeorm';
import { SERVER_KEEPALIVE, connectionOptions } from './watched-client.js';

/** TypeORM orders migrations by the 13-digit timestamp that ends each one's `name`. */
export type MigrationClass = new () => MigrationInterface;

/** A migration written in SQL. Money's records are never migrated downwards: a backup is restored instead. */
export abstract class SqlMigration implements MigrationInterface {
  abstract readonly name: string;
  protected abstract readonly sql: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error(`${this.name} cannot be reverted; restore a backup.`));
  }
}

/** Brings a schema up to date, in one transaction and under a lock, so that nodes may start together. */
export async function migrate(url: string, schema: string, migrations: MigrationClass[]): Promise<void> {
  const source = new DataSource({
    type: 'postgres',
    url,
    schema,
    migrations,
    installExtensions: false,
    extra: { ...connectionOptions(), options: SERVER_KEEPALIVE },
  });
  await source.initialize();
  const runner = source.createQueryRunner();
  try {
    await runner.startTransaction();
    await runner.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`countersign migrations ${schema}`]);
    await runner.createSchema(schema, true);
    await runner.query(`SET LOCAL search_path = "${schema}"`);

    const executor = new MigrationExecutor(source, runner);
    const known = new Set(migrations.map((Migration) => new Migration().name ?? Migration.name));
    const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
    if (unknown) {
      throw new Error(`Schema ${schema} is newer than this release: it has migration ${unknown.name}.`);
    }
    await executor.executePendingMigrations();
    await runner.commitTransaction();
  } finally {
    await runner.release();
    await source.destroy();
  }
}
