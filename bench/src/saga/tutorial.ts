import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { connectDomains, type Domains } from '@countersign/domain-catalogue';
import type { Stack } from '@countersign/local-stack';
import { internalAccount } from '@countersign/money';
import { packageRoot } from '@countersign/runtime';
import { createTestDatabase } from '@countersign/testing';
import { Client } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { ACCOUNTS, OPENING_BALANCE, WATCHLIST } from '../bank.js';
import { requireSettled, type Caller } from '../callers.js';
import { tutorialActivities } from './tutorial-activities.js';

const TASK_QUEUE = 'tutorial';
const WORKFLOWS = join(packageRoot(), 'bench/src/saga/tutorial-workflows.ts');

export interface Tutorial extends Pick<Caller, 'settle'> {
  client: Client;
  runEmpty(): Promise<void>;
  stop(): Promise<void>;
}

/**
 * The peer: the same domain code, on the same Temporal and PostgreSQL servers. It is called straight through
 * Temporal's client, so unlike Countersign it pays for no API, no token check and no row of its own.
 */
export async function startTutorial(stack: Stack): Promise<Tutorial> {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const connected = await openDomains(stack);

  const connection = await NativeConnection.connect({ address: stack.urls.temporal });
  const client = new Client({ connection });
  const worker = await Worker.create({
    connection,
    taskQueue: TASK_QUEUE,
    workflowsPath: WORKFLOWS,
    // As ours are.
    bundlerOptions: {
      preloadModules: [WORKFLOWS],
      webpackConfigHook: (config) => ({
        ...config,
        optimization: { ...config.optimization, sideEffects: false },
      }),
    },
    activities: tutorialActivities(connected.domains),
  });
  const running = worker.run();

  return {
    client,
    async settle(payment) {
      const options = { taskQueue: TASK_QUEUE, workflowId: payment.correlationId, args: [payment] };
      requireSettled((await client.workflow.execute('tutorialPayment', options)) as { status: string });
    },
    async runEmpty() {
      await client.workflow.execute('empty', {
        taskQueue: TASK_QUEUE,
        workflowId: randomUUID(),
        requestEagerStart: true,
      });
    },
    async stop() {
      worker.shutdown();
      await running;
      await Promise.all([connection.close(), connected.close()]);
    },
  };
}

/** Until Temporal's own index shows every workflow closed or waiting for people, which it learns last of all. */
export async function untilIdle(client: Client): Promise<void> {
  for (let quiet = 0; quiet < 2;) {
    const { count } = await client.workflow.count(
      'ExecutionStatus = "Running" AND (SagaStatus IS NULL OR SagaStatus != "in_review")',
    );
    quiet = count === 0 ? quiet + 1 : 0;
    await setTimeout(25);
  }
}

/** The four domains in this process, on a database of their own, with the benchmark's accounts. */
export async function openDomains(stack: Stack): ReturnType<typeof connectDomains> {
  const database = await createTestDatabase(stack.urls.postgres);
  const connected = await connectDomains(
    { DATABASE_URL: database.url },
    { token: () => stack.token('payments-service') },
  );
  await openBooks(connected.domains);
  return connected;
}

async function openBooks({ positionKeeping, screening }: Domains): Promise<void> {
  await screening.updateWatchlist({ source: 'bench', actor: 'bench', entries: WATCHLIST });
  await positionKeeping.initiateFinancialPositionLog({ accounts: ACCOUNTS });
  const deposits = ACCOUNTS.map(({ id }) => ({
    correlationId: `opening-${id}`,
    debtorAccount: internalAccount('deposits', 'EUR'),
    creditAccount: id,
    amount: OPENING_BALANCE,
    initiator: '',
    retryTailMs: 0,
    notAfter: undefined,
  }));
  await positionKeeping.initiateReservation({ reservations: deposits });
  await positionKeeping.captureBooking({ bookings: deposits });
}
