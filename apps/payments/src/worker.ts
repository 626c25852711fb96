import { join } from 'node:path';
import { STORIES, type ReconciliationCounts } from '@countersign/payment-sagas';
import type { Operations, PaymentSide } from '@countersign/payments';
import { packageRoot } from '@countersign/runtime';
import { TASK_QUEUE, straightThrough } from '@countersign/saga';
import { observeSteps } from '@countersign/saga-host';
import { keepAlive, withDiscreetFailures } from '@countersign/saga-worker';
import { Context } from '@temporalio/activity';
import { Worker, type NativeConnection } from '@temporalio/worker';

/** A start is eager only while a slot is free, and a saga holds its slot from its first step to its last. */
const SAGAS_AT_ONCE = 200;

/** Returns what drains and stops it. If the worker fails, so does the process. */
export async function startWorker(
  connection: NativeConnection,
  namespace: string,
  { activities, fileActivities, host }: PaymentSide,
  operations: Operations,
): Promise<() => Promise<void>> {
  const discreet = observeSteps(host.runs, withDiscreetFailures(activities));
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue: TASK_QUEUE,
    workflowBundle: { codePath: join(packageRoot(), 'dist', 'workflows.js') },
    activities: {
      ...discreet,
      ...observeSteps(
        host.runs,
        withDiscreetFailures({
          ...fileActivities(keepAlive),
          reconcileBooks: () => reconcileBooks(operations),
        }),
      ),
      goStraightThrough: straightThrough(STORIES, { ...discreet }),
    },
    maxConcurrentWorkflowTaskExecutions: SAGAS_AT_ONCE,
    maxConcurrentLocalActivityExecutions: SAGAS_AT_ONCE,
    maxCachedWorkflows: 1_000,
    // How long a saga waits for a process that has died, before another takes it.
    stickyQueueScheduleToStartTimeout: '2s',
    shutdownGraceTime: '5s',
  });
  const running = worker.run();
  return () => {
    worker.shutdown();
    return running;
  };
}

/** It only reads, so a worker that is stopping need not wait for it. */
async function reconcileBooks(operations: Operations): Promise<ReconciliationCounts> {
  const { whole, breaks, checked } = await keepAlive(() =>
    Promise.race([operations.reconcile({ subject: 'the schedule', roles: [] }), Context.current().cancelled]),
  );
  return { whole, breaks: breaks.length, ...checked };
}
