import { Bank, ServiceProcess } from '@countersign/harness';
import { freePortBase, startStack, type Stack } from '@countersign/local-stack';
import { Client, Connection } from '@temporalio/client';
import { recordHistories } from '../replay/histories.js';
import { Stores } from './stores.js';

export const RIG_START_MS = 300_000;

type Environment = Record<string, string>;

/** The built services on real servers of their own, as processes that a test controls. */
export class Rig {
  readonly payments: ServiceProcess;
  readonly tasks: ServiceProcess;
  readonly stores: Stores;
  readonly bank: Bank;
  private readonly nodes: ServiceProcess[] = [];

  private constructor(
    readonly stack: Stack,
    readonly temporal: Client,
  ) {
    this.payments = new ServiceProcess('payments', stack.environment('payments'));
    this.tasks = new ServiceProcess('tasks', stack.environment('tasks'));
    this.stores = new Stores(stack.urls.postgres);
    this.bank = new Bank(stack);
  }

  /** `settings` gives both services further variables, without their prefix. */
  static async start(settings: (rig: Rig) => Environment | Promise<Environment> = () => ({})): Promise<Rig> {
    const stack = await startStack({ parts: ['postgres', 'temporal', 'signIn'] });
    const rig = new Rig(stack, new Client({ connection: Connection.lazy({ address: stack.urls.temporal }) }));
    try {
      rig.configure(await settings(rig));
      await Promise.all([rig.payments.start(), rig.tasks.start()]);
      await rig.bank.loadWatchlist();
    } catch (error) {
      await rig.stop();
      throw error;
    }
    return rig;
  }

  /** Takes effect when the services next start. */
  configure(settings: Environment): void {
    for (const { env } of [this.payments, this.tasks]) Object.assign(env, prefixed(settings));
  }

  async restart(settings: Environment = {}): Promise<void> {
    await Promise.all([this.payments.stop(), this.tasks.stop()]);
    this.configure(settings);
    await Promise.all([this.payments.start(), this.tasks.start()]);
  }

  /** A further process on the same stores, not yet started. */
  async addNode(
    bundle: 'payments' | 'tasks' | 'domains',
    settings: Environment = {},
  ): Promise<ServiceProcess> {
    const port = await freePortBase();
    const own = prefixed({ HTTP_PORT: String(port), GRPC_PORT: String(port + 1), ...settings });
    const node = new ServiceProcess(bundle, {
      ...(bundle === 'tasks' ? this.tasks : this.payments).env,
      ...own,
    });
    this.nodes.push(node);
    return node;
  }

  async stop(): Promise<void> {
    await Promise.all([this.payments, this.tasks, ...this.nodes].map((node) => node.stop('SIGKILL')));
    await recordHistories(this.stack.urls.temporal);
    await Promise.all([this.stores.close(), this.temporal.connection.close()]);
    await this.stack.stop();
  }
}

export function prefixed(settings: Environment): Environment {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [`COUNTERSIGN_${name}`, value]));
}
