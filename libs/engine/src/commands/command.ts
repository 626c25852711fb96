import { setImmediate } from 'node:timers/promises';
import {
  markCheckpoint,
  passCheckpoint,
  step,
  StepError,
  type Effect,
  type HandlerCall,
  type HandlerResult,
  type Operation,
  type Run,
} from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import type { AuditEvent } from '../audit/chain.js';
import type { EngineContext } from '../context.js';
import { Triggers } from '../events/triggers.js';
import { loadCalled } from '../instances/called-definition.js';
import { Call } from './call.js';
import { NoSlot } from './call-slots.js';
import { commitSoFar, keepFailure } from './checkpoint.js';
import { loadInstance, type InstanceRow, type Lookup } from './instance-row.js';
import { LoadedRun } from './loaded-run.js';
import { baselineOf, write, type Baseline } from './write.js';
import type { NewInstance } from './write-instance.js';

const SAVEPOINTS = {
  savepoint: ['SAVEPOINT activity'],
  'release-savepoint': ['RELEASE activity'],
  'rollback-to-savepoint': ['ROLLBACK TO activity', 'RELEASE activity'],
};

const MAY_BE_SLOW: HandlerCall['work']['kind'][] = ['handler', 'script', 'http'];

/** A long segment lets other requests in after this many effects. */
const EFFECTS_PER_TURN = 16;

/**
 * One transaction's work on one root instance: lock and load it, step until every token waits, write once.
 * Commands on one instance queue on its row's lock.
 */
export class Command {
  readonly run: Run;
  /** Calls that a job began before the lock was taken, in the order in which the run comes to them. */
  calledAhead: Call[] = [];
  /** False if the transaction holds unfinished work of others, which a commit in mid-segment would cut in two. */
  mayCommit = true;
  triggers: Triggers;
  private events: AuditEvent[] = [];
  private baseline: Baseline;
  private checkpointJobId: string | undefined;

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
    created?: NewInstance,
  ) {
    this.run = loaded.run;
    this.baseline = baselineOf(instance, this.run, created);
    this.triggers = new Triggers(context, tx, [this]);
  }

  audit(event: AuditEvent): void {
    this.events.push(event);
  }

  requireActive(): void {
    if (this.run.state.suspended) throw new Refusal('conflict', 'This process instance is suspended.');
  }

  /** Steps, and sends every write. They travel with the commit. `actor` is null for a job or the seam. */
  async finish(actor: string | null): Promise<void> {
    this.run.actor = actor;
    try {
      await this.stepToRest();
    } catch (error) {
      const failure = error instanceof NoSlot ? new StepError(error.elementId, error) : error;
      if (!this.checkpointJobId || !(failure instanceof StepError)) throw error;
      throw await keepFailure(this.tx, this.instance.id, this.checkpointJobId, failure);
    }
    await this.save(actor);
  }

  /** Sends every write without stepping, so nothing of the model runs. All that was planned must be in jobs. */
  async save(actor: string | null): Promise<void> {
    this.run.actor = actor;
    await write(this.context, this, this.baseline, this.events);
  }

  /** Commits in mid-segment. That lets go of the lock, so whatever another command does in the gap is taken up. */
  async commit(resume: Operation): Promise<void> {
    const { context, tx, instance, run } = this;
    const jobId = markCheckpoint(run, resume);
    // A commit that fails half-way cannot be undone by a savepoint, so no optional activity may absorb that.
    const guards = run.guards.splice(0);
    await write(context, this, this.baseline, this.events);
    const stored = await commitSoFar(context, tx, instance.id);
    this.checkpointJobId = jobId;
    if (stored.auditSeq !== instance.auditSeq || stored.state?.apart) await this.loaded.reload(stored.state);
    Object.assign(instance, stored);
    run.changes.length = 0;
    this.events = [];
    this.baseline = baselineOf(instance, run);
    if (run.state.suspended || !passCheckpoint(run, resume, jobId, guards)) {
      throw new Error('It was interrupted or suspended just as it committed.');
    }
    for (let open = guards.length; open > 0; open--) tx.send('SAVEPOINT activity');
  }

  private async stepToRest(): Promise<void> {
    const steps = step(this.run);
    for (let next = steps.next(), count = 1; !next.done; count++) {
      if (count % EFFECTS_PER_TURN === 0) await setImmediate();
      next = await this.perform(next.value).then(
        (result) => steps.next(result),
        (error: unknown) => {
          if (error instanceof NoSlot) throw error;
          return steps.throw(error);
        },
      );
    }
  }

  private async call(effect: HandlerCall): Promise<HandlerResult> {
    const { context, tx, instance } = this;
    const begun = this.calledAhead[0]?.effect.idempotencyKey === effect.idempotencyKey;
    const giveBack = MAY_BE_SLOW.includes(effect.work.kind)
      ? await context.slots.take(tx, { elementId: effect.elementId, review: !!instance.review, begun })
      : undefined;
    try {
      return await ((begun && this.calledAhead.shift()) || new Call(context, effect)).settle(this);
    } finally {
      giveBack?.();
    }
  }

  private async perform(effect: Effect): Promise<HandlerResult | undefined> {
    switch (effect.type) {
      case 'call-handler':
        return this.call(effect);
      case 'load-definition':
        effect.found(this.loaded.add(await loadCalled(this.context, this, effect)));
        break;
      case 'commit':
        if (this.mayCommit) await this.commit(effect.resume);
        break;
      case 'broadcast':
        await this.triggers.signal({ ...effect, name: effect.signal }, this);
        break;
      default:
        for (const statement of SAVEPOINTS[effect.type]) this.tx.send(statement);
    }
    return undefined;
  }
}
