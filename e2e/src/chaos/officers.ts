import { setTimeout } from 'node:timers/promises';
import { ApiError, type Task } from '@countersign/client';
import type { Cluster } from './cluster.js';
import { persist } from './persist.js';
import type { ClientRecord } from './record.js';

/** The task has gone, or is another's, or this officer's own earlier call completed it. */
const CAME_SECOND = [403, 404, 409];

/** Two officers race each other for every task until `signal` aborts, and write down what they are told. */
export async function workAsOfficers(
  cluster: Cluster,
  record: ClientRecord,
  signal: AbortSignal,
): Promise<void> {
  async function decide(officer: string, task: Task): Promise<void> {
    const order = record.orders.get(task.processInstanceBusinessKey ?? '');
    if (!order) throw new Error(`The task ${task.id} belongs to no payment that was sent.`);
    await persist(cluster, officer, async (client) => {
      await client.completeTask(task.id, { decision: order.decision, reason: 'Checked' });
      // In here, so that a call that was given up on counts too.
      order.acknowledgedVotes.push(officer);
    }).catch((error: unknown) => {
      if (!(error instanceof ApiError && CAME_SECOND.includes(error.status))) throw error;
    });
  }

  async function work(officer: string): Promise<void> {
    while (!signal.aborted) {
      try {
        const { data } = await persist(cluster, officer, (client) =>
          client.listTasks({ candidateOrAssigned: officer, size: 50 }),
        );
        await Promise.all(data.map((task) => decide(officer, task)));
      } catch (error) {
        record.surprises.push(`${officer}: ${String(error)}`);
      }
      await setTimeout(400);
    }
  }
  await Promise.all(['officer-1', 'officer-2'].map(work));
}
