import { TaskSide } from '@countersign/cases';
import { Database, sql } from '@countersign/database';
import { CATALOGUE, DOMAIN_NAMES, type DomainName, type Domains } from '@countersign/domain-catalogue';
import { paymentSideSchema } from '@countersign/payments';
import { log } from '@countersign/runtime';
import { HOUR_MS, type World } from './world.js';

/** What migrations and the shipped models put there. */
const KEPT = [
  'migrations',
  'rule_set',
  'event_publisher',
  'deployments',
  'resources',
  'definitions',
  'decisions',
  'armed_definitions',
  'guarded_models',
];
const SCENARIOS_PER_VACUUM = 50;

/** Every schema of both sides in one database, which serves one scenario at a time. */
export class Site {
  private scenarios = 0;

  private constructor(
    readonly sagaDb: Database,
    readonly tasks: TaskSide,
    private readonly domainDbs: Record<DomainName, Database>,
    private readonly tables: string[],
    private readonly current: { world?: World },
  ) {}

  /** `url` is a superuser's, and names a database that holds nothing else. */
  static async open(url: string): Promise<Site> {
    log.level = 'silent';
    const current: Site['current'] = {};
    const [sagaDb, tasks, domainDbs] = await Promise.all([
      Database.open({ url, ...paymentSideSchema }),
      TaskSide.open({ url, now: () => current.world?.now ?? 0, leaseMs: 24 * HOUR_MS }),
      Promise.all(
        DOMAIN_NAMES.map(async (name) => [name, await Database.open({ url, ...CATALOGUE[name].schema })]),
      ),
    ]);
    const tables = await sagaDb.query<{ name: string }>(
      `SELECT schemaname || '.' || relname AS name FROM pg_stat_user_tables WHERE relname <> ALL ($1) ORDER BY 1`,
      [KEPT],
    );
    const names = tables.map(({ name }) => name);
    return new Site(sagaDb, tasks, Object.fromEntries(domainDbs) as Site['domainDbs'], names, current);
  }

  /** Empties the tables, and returns domains that remember nothing and go by the world's clock. */
  async prepareFor(world: World): Promise<Domains> {
    this.current.world = world;
    await this.sagaDb.transaction((tx) => {
      // Lifts the triggers that keep the journal and the audit trail append-only.
      tx.send('SET LOCAL session_replication_role = replica');
      return tx.query(this.tables.map((table) => `DELETE FROM ${table}`).join(';'));
    });
    if (++this.scenarios % SCENARIOS_PER_VACUUM === 0)
      await this.sagaDb.query(`VACUUM ${this.tables.join()}`);
    const domains = DOMAIN_NAMES.map((name) => [
      name,
      CATALOGUE[name].create(this.domainDbs[name], world.clock),
    ]);
    return Object.fromEntries(domains) as Domains;
  }

  /** A digest of each table, but for the lists of message ids. */
  digests(): Promise<{ table: string; digest: string | null }[]> {
    const selects = this.tables
      .filter((table) => !table.endsWith('.seam_inbox'))
      .map(
        (table) =>
          `SELECT '${table}' AS table, md5(string_agg(t::text, '' ORDER BY t::text)) AS digest FROM ${table} t`,
      );
    return this.sagaDb.query(sql(`${selects.join(' UNION ALL ')} ORDER BY 1`));
  }

  async close(): Promise<void> {
    await Promise.all(
      [this.sagaDb, this.tasks, ...Object.values(this.domainDbs)].map((part) => part.close()),
    );
  }
}
