import { join } from 'node:path';
import {
  NODE_FLAGS,
  SupervisedProcess,
  TASKS_NODE_FLAGS,
  probeHttp,
  startFlowable,
  startStack,
  type Stack,
} from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { createTestDatabase } from '@countersign/testing';
import pg from 'pg';
import { ProcessApi, type SignIn } from './rest.js';

interface Running {
  url: string;
  pid: number | undefined;
  stop(): Promise<void>;
}

interface Settings {
  runsJobs: boolean;
  /** Further variables for our engine. */
  env?: NodeJS.ProcessEnv;
}

interface Kind {
  name: string;
  launch(stack: Stack, databaseUrl: string, settings: Settings): Promise<Running>;
  signIn(stack: Stack): SignIn;
  /** Each selects one number. */
  counts: Record<'jobs' | 'ended' | 'completedTasks', string>;
}

export const COUNTERSIGN: Kind = {
  name: 'Countersign',
  async launch(stack, databaseUrl, { runsJobs, env: further }) {
    const url = stack.urls.tasks;
    const env = {
      ...process.env,
      ...stack.environment('tasks'),
      ...further,
      COUNTERSIGN_DATABASE_URL: databaseUrl,
      ...(!runsJobs && { COUNTERSIGN_JOBS_AT_ONCE: '0' }),
    };
    const service = new SupervisedProcess(
      'The task service',
      {
        command: process.execPath,
        args: [...NODE_FLAGS, ...TASKS_NODE_FLAGS, join(packageRoot(), 'dist', 'tasks.js')],
        options: { env },
        stopSignal: 'SIGTERM',
        probe: () => probeHttp(`${url}/health/live`),
      },
      join(stack.folder, 'logs', 'tasks.log'),
    );
    await service.start();
    return { url, pid: service.pid, stop: () => service.stop() };
  },
  signIn(stack) {
    const tokens: Record<string, Promise<string>> = {};
    return async (user) => ({ authorization: `Bearer ${await (tokens[user] ??= stack.token(user))}` });
  },
  counts: {
    jobs: 'SELECT count(*) FROM tasks.jobs',
    ended: 'SELECT count(*) FROM tasks.instances WHERE end_element IS NOT NULL',
    completedTasks: 'SELECT count(*) FROM tasks.tasks WHERE ended_at IS NOT NULL AND delete_reason IS NULL',
  },
};

export const FLOWABLE: Kind = {
  name: 'Flowable',
  launch: ({ folder }, databaseUrl, { runsJobs }) =>
    startFlowable({
      databaseUrl,
      runsJobs,
      logFile: join(folder, 'logs', 'flowable.log'),
      onProgress: console.error,
    }),
  signIn: () => (user) => Promise.resolve({ 'x-user': user }),
  counts: {
    jobs: 'SELECT (SELECT count(*) FROM act_ru_job) + (SELECT count(*) FROM act_ru_timer_job)',
    ended: 'SELECT count(*) FROM act_hi_procinst WHERE end_act_id_ IS NOT NULL',
    completedTasks:
      'SELECT count(*) FROM act_hi_taskinst WHERE end_time_ IS NOT NULL AND delete_reason_ IS NULL',
  },
};

/** One engine, on a database of its own. */
export class Contender {
  api!: ProcessApi;
  pid: number | undefined;
  private running: Running | undefined;

  /** Gives `work` these engines, not yet started, on one new PostgreSQL server. */
  static async use<Result>(
    kinds: Kind[],
    work: (...contenders: Contender[]) => Promise<Result>,
  ): Promise<Result> {
    const stack = await startStack({ parts: ['postgres', 'signIn'] });
    const contenders: Contender[] = [];
    try {
      for (const kind of kinds) {
        const { url } = await createTestDatabase(stack.urls.postgres);
        const db = new pg.Client(url);
        await db.connect();
        contenders.push(new Contender(kind, stack, url, db));
      }
      return await work(...contenders);
    } finally {
      for (const contender of contenders) await contender.stop().finally(() => contender.db.end());
      await stack.stop();
    }
  }

  private constructor(
    readonly kind: Kind,
    private readonly stack: Stack,
    private readonly databaseUrl: string,
    readonly db: pg.Client,
  ) {}

  /** Starts it, or starts it again. */
  async start(settings: Settings): Promise<void> {
    await this.stop();
    this.running = await this.kind.launch(this.stack, this.databaseUrl, settings);
    this.pid = this.running.pid;
    this.api = new ProcessApi(this.running.url, this.kind.signIn(this.stack));
  }

  async stop(): Promise<void> {
    if (this.running) this.api.close();
    await this.running?.stop();
    this.running = undefined;
  }

  count(what: keyof Kind['counts']): Promise<number> {
    return selectNumber(this.db, this.kind.counts[what]);
  }

  /** Fails the run if work was lost or done twice. */
  async expect(what: keyof Kind['counts'], expected: number): Promise<void> {
    const found = await this.count(what);
    if (found !== expected)
      throw new Error(`Expected ${this.kind.name} to have ${expected} ${what}, but it has ${found}.`);
  }

  /** Tables and indexes, with no dead rows. */
  async storedBytes(): Promise<number> {
    await this.db.query('VACUUM FULL ANALYZE');
    return selectNumber(this.db, 'SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables');
  }
}

export async function selectNumber(db: pg.Client, text: string): Promise<number> {
  return Number((await db.query<unknown[]>({ text, rowMode: 'array' })).rows[0]?.[0]);
}
