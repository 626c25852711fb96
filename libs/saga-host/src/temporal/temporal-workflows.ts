import { SEARCH_ATTRIBUTES, TASK_QUEUE, WAKE_SIGNAL, workflowIdOf, type SagaStart } from '@countersign/saga';
import { WorkflowExecutionAlreadyStartedError, WorkflowNotFoundError, type Client } from '@temporalio/client';
import { defineSearchAttributeKey } from '@temporalio/common';
import { workflowOf, type NewRun } from '../runs/run.js';
import type { SagaDefinition } from '../saga-definition.js';
import type { RunKey, Workflows } from '../workflows.js';

export type WorkflowTimings = Pick<SagaStart, 'retries' | 'stuckAfterMs'>;

const DEADLINE_MS = 10_000;
const IDS_PER_QUERY = 100;
const keyword = (name: string, value: string) => ({ key: defineSearchAttributeKey(name, 'KEYWORD'), value });

export class TemporalWorkflows implements Workflows {
  constructor(
    private readonly client: Client,
    private readonly definitionOf: (run: NewRun) => SagaDefinition,
    private readonly timings: WorkflowTimings,
    private readonly consoleUrl?: string,
  ) {}

  /** Eagerly: if this process's worker shares the client's connection, the first task comes back with the reply. */
  async start(run: NewRun): Promise<void> {
    const { correlationId, saga, plan } = run;
    const { summary, currency } = this.definitionOf(run).describe(run.input);
    const start: SagaStart = { correlationId, ...this.timings, plan: plan ?? undefined };
    try {
      // No workflow timeout: one runs no code, so it would strand whatever was reserved.
      await this.client.workflow.start(saga, {
        workflowId: workflowIdOf(saga, correlationId),
        taskQueue: TASK_QUEUE,
        args: [start],
        requestEagerStart: true,
        staticSummary: summary,
        staticDetails: this.consoleUrl && linkToConsole(this.consoleUrl, correlationId),
        typedSearchAttributes: [
          keyword(SEARCH_ATTRIBUTES.correlationId, correlationId),
          keyword(SEARCH_ATTRIBUTES.status, 'processing'),
          ...(currency === undefined ? [] : [keyword(SEARCH_ATTRIBUTES.currency, currency)]),
        ],
      });
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    }
  }

  wake(run: RunKey): Promise<boolean> {
    return this.unlessGone(async () => {
      await this.client.workflow.getHandle(workflowOf(run)).signal(WAKE_SIGNAL);
      return true;
    });
  }

  /** One query clears most of them. Its index lags, so each of the others is asked about by name. */
  async missing<Key extends RunKey>(runs: Key[]): Promise<Key[]> {
    // The members of a batch share a workflow.
    const ids = [...new Set(runs.map(workflowOf))];
    const missing = new Set<string>();
    for (let from = 0; from < ids.length; from += IDS_PER_QUERY) {
      const some = ids.slice(from, from + IDS_PER_QUERY);
      const running = await this.listRunning(some);
      for (const id of some) if (!running.has(id) && !(await this.isRunning(id))) missing.add(id);
    }
    return runs.filter((run) => missing.has(workflowOf(run)));
  }

  private listRunning(ids: string[]): Promise<Set<string>> {
    const query = `ExecutionStatus = "Running" AND WorkflowId IN (${ids.map((id) => JSON.stringify(id)).join(', ')})`;
    return this.client.withDeadline(Date.now() + DEADLINE_MS, async () => {
      const running = new Set<string>();
      for await (const { workflowId } of this.client.workflow.list({ query })) running.add(workflowId);
      return running;
    });
  }

  private isRunning(workflowId: string): Promise<boolean> {
    return this.unlessGone(async () => {
      const { status } = await this.client.workflow.getHandle(workflowId).describe();
      return status.name === 'RUNNING';
    });
  }

  private async unlessGone(call: () => Promise<boolean>): Promise<boolean> {
    try {
      return await this.client.withDeadline(Date.now() + DEADLINE_MS, call);
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return false;
      throw error;
    }
  }
}

/** Temporal Web shows a workflow's details as Markdown, in which a bracket would end the address. */
function linkToConsole(consoleUrl: string, correlationId: string): string {
  const id = encodeURIComponent(correlationId).replaceAll('(', '%28').replaceAll(')', '%29');
  return `[Open it in the Countersign console](${new URL(`/payments/${id}`, consoleUrl).href})`;
}
