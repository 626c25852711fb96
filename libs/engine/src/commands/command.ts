import { step, type Effect, type HandlerResult, type Run, type Task } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { appendEntry, eventsOf, type AuditEvent } from '../audit/chain.js';
import type { EngineContext } from '../context.js';
import { outcomeOf } from '../tasks/review.js';
import { loadInstance, type InstanceRow, type Lookup } from './instance-row.js';
import { LoadedRun } from './loaded-run.js';
import { writeHistoryAndJobs } from './write-history.js';
import { writeInstance, type NewInstance } from './write-instance.js';
import { writeTasks } from './write-tasks.js';

const SAVEPOINTS = {
  savepoint: ['SAVEPOINT activity'],
  'release-savepoint': ['RELEASE activity'],
  'rollback-to-savepoint': ['ROLLBACK TO activity', 'RELEASE activity'],
};

/**
 * One transaction's work on one root instance: lock and load it, step until every token waits, write once.
 * Commands on one instance queue on its row's lock.
 */
export class Command {
  readonly run: Run;
  /** Handlers that were called before the lock was taken, by idempotency key. */
  readonly calledAhead = new Map<string, Promise<HandlerResult>>();
  private readonly events: AuditEvent[] = [];
  private readonly tasksBefore: Task[];

  static async lock(
    context: EngineContext,
    tx: Transaction,
    lookup: Lookup,
    id: string,
  ): Promise<Command | undefined> {
    const instance = await loadInstance(tx, 'lock', lookup, id);
    return (
      instance && new Command(context, tx, instance, await LoadedRun.resume(context, tx, instance.state))
    );
  }

  constructor(
    private readonly context: EngineContext,
    readonly tx: Transaction,
    readonly instance: InstanceRow,
    readonly loaded: LoadedRun,
    private readonly created?: NewInstance,
  ) {
    this.run = loaded.run;
    this.tasksBefore = Object.values(this.run.state.tokens).flatMap(({ task }) => task ?? []);
  }

  audit(event: AuditEvent): void {
    this.events.push(event);
  }

  /** Steps, and sends every write. They travel with the commit. `actor` is null for a job or the seam. */
  async finish(actor: string | null): Promise<void> {
    const { context, tx, instance, run } = this;
    await this.stepToRest();
    appendEntry(tx, instance, {
      at: run.context.now,
      actor,
      events: [...this.events, ...eventsOf(run.changes)],
    });
    writeTasks(tx, instance, run, this.tasksBefore);
    writeHistoryAndJobs(context, tx, instance.id, run);
    writeInstance(tx, instance, run, this.created);

    for (const change of run.changes) {
      if (change.type === 'saga-requested') {
        const { key, saga, input } = change;
        let process = change.node;
        while (process.scope) process = process.scope;
        context.sagas.requestSaga(tx, { rootId: instance.id, key, saga, input, model: process.id });
      } else if (change.type === 'process-ended' && change.instanceId === instance.id && instance.review) {
        const outcome =
          change.reason === null ? outcomeOf(instance.review, change.token.variables) : undefined;
        await context.sagas.reviewEnded(tx, {
          instanceId: instance.id,
          outcome,
          votes: instance.review.votes,
        });
      }
    }
  }

  private async stepToRest(): Promise<void> {
    const steps = step(this.run);
    for (let next = steps.next(); !next.done;) {
      next = await this.perform(next.value).then(
        (result) => steps.next(result),
        (error: unknown) => steps.throw(error),
      );
    }
  }

  private async perform(effect: Effect): Promise<HandlerResult | undefined> {
    if (effect.type === 'call-handler') {
      return this.calledAhead.get(effect.idempotencyKey) ?? this.context.handlers.call(effect);
    }
    for (const statement of SAVEPOINTS[effect.type]) this.tx.send(statement);
    return undefined;
  }
}
