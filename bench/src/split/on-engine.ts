import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageRoot } from '@countersign/runtime';
import { randomPayment } from '../bank.js';
import { FLOWABLE, type Contender } from '../engines/contenders.js';
import { STEPS, domainTask, type DomainServer } from './domains.js';
import { until, untilSettled, type Home } from './home.js';
import { People } from './people.js';

export const HANDLERS = { COUNTERSIGN_HANDLERS_MODULE: join(packageRoot(), 'bench/src/split/handlers.ts') };

/** Payments as five async tasks, on the engine that also has the people's work. */
export class OnEngine implements Home {
  readonly people: People;
  private pool = 0;
  private resizings = 0;

  constructor(
    private readonly engine: Contender,
    private readonly domains: DomainServer,
  ) {
    this.people = new People(engine);
  }

  get name(): string {
    return this.engine.kind.name;
  }

  async start(pool: number): Promise<void> {
    const { port } = this.domains;
    await this.launch(pool);
    await this.people.deploy(port);
    await this.engine.api.deploy(
      'payment',
      ...STEPS.map((step) => domainTask(port, step)),
      '<endEvent id="end"/>',
      ['start', ...STEPS, 'end'].join(' -> '),
    );
    if (this.engine.kind !== FLOWABLE) return;
    await this.engine.api.deploy(
      'resize',
      '<serviceTask id="set" flowable:expression="${executorPool.resize(size)}"/><endEvent id="end"/>',
      'start -> set -> end',
    );
    await this.resize(pool);
  }

  /** Ours starts again. Flowable's pool is resized as it runs, which keeps its JVM warm. */
  async resize(pool: number): Promise<void> {
    if (this.engine.kind !== FLOWABLE) return this.launch(pool);
    await this.engine.api.start('resize', { size: pool });
    this.resizings++;
    this.pool = pool;
  }

  async pay(): Promise<void> {
    const payment = randomPayment();
    this.domains.expect(payment);
    const { amount, ...parties } = payment;
    await this.engine.api.start('payment', { ...parties, amount: amount.value, currency: amount.currency });
  }

  progress(): ReturnType<Home['progress']> {
    return Promise.resolve({ unfinished: this.domains.unfinished(), settled: this.domains.booked });
  }

  async check(): Promise<void> {
    await until(`${this.name} has no jobs`, async () => (await this.engine.count('jobs')) === 0);
    await this.engine.expect('ended', this.domains.booked + this.people.cases + this.resizings);
    await this.engine.expect('completedTasks', 2 * this.people.cases);
  }

  storedBytes(): Promise<number> {
    return this.engine.storedBytes();
  }

  /** Holds every call until the pool is full. Fails the run if the pool is not of the size that is reported. */
  async checkPool(): Promise<void> {
    const release = this.domains.hold();
    await Promise.all(Array.from({ length: this.pool + 2 }, () => this.pay()));
    await until(`${this.name} has filled its pool`, () => Promise.resolve(this.domains.atOnce >= this.pool));
    await sleep(300);
    const held = this.domains.atOnce;
    release();
    await untilSettled(this);
    if (held !== this.pool)
      throw new Error(`${this.name} made ${held} calls at once in a pool of ${this.pool}.`);
  }

  private async launch(pool: number): Promise<void> {
    await this.engine.start({ runsJobs: true, env: { ...HANDLERS, COUNTERSIGN_JOBS_AT_ONCE: String(pool) } });
    this.pool = pool;
  }
}
