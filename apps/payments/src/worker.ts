import { join } from 'node:path';
import { STORIES } from '@countersign/payment-sagas';
import type { PaymentSide } from '@countersign/payments';
import { packageRoot } from '@countersign/runtime';
import { TASK_QUEUE, straightThrough } from '@countersign/saga';
import { keepAlive, withDiscreetFailures } from '@countersign/saga-worker';
import { Worker, type NativeConnection } from '@temporalio/worker';

/** A start is eager only while a slot is free, and a saga holds its slot from its first step to its last. */
const SAGAS_AT_ONCE = 200;

/** Returns what drains and stops it. If the worker fails, so does the process. */
export async function startWorker(
  connection: NativeConnection,
  namespace: string,
  { activities, fileActivities }: PaymentSide,
): Promise<() => Promise<void>> {
  const discreet = withDiscreetFailures(activities);
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue: TASK_QUEUE,
    workflowBundle: { codePath: join(packageRoot(), 'dist', 'workflows.js') },
    activities: {
      ...discreet,
      ...withDiscreetFailures(fileActivities(keepAlive)),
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
