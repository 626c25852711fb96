import { setImmediate } from 'node:timers/promises';
import type { AuditEvent } from '@countersign/audit';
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
import { isTracing } from '@countersign/telemetry';
import { NoSlot } from '../calls/call-slots.js';
import { Call } from '../calls/call.js';
import type { EngineContext } from '../context.js';
import { Triggers, type Trigger } from '../events/triggers.js';
import { loadCalled } from '../instances/called-definition.js';
import { loadInstance, type InstanceRow, type Lookup } from '../storage/instance-row.js';
import type { NewInstance } from '../storage/write-instance.js';
import { write, type Baseline } from '../storage/write.js';
import { commitSoFar, keepFailure } from './checkpoint.js';
import { isDeadlock } from './instance-locks.js';
import { LoadedRun } from './loaded-run.js';
import { NeedsOwnTransaction, Share } from './share.js';
import { traceCommand } from './trace-command.js';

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
  /** Signals for the commands that triggered this one. They are told when it has finished, so a savepoint can take one back. */
  readonly owed: { to: Command; signal: Trigger }[] = [];
  private events: AuditEvent[] = [];
  private readonly savepoints: [events: number, owed: number][] = [];
  private baseline: Baseline;
  private checkpoint: { jobId: string; elementId: string } | undefined;

  static async lock(
    context: EngineContext,
    tx: Transaction,
    lookup: Lookup,
    id: string,
  ): Promise<Command | undefined> {
    const instance = await loadInstance(tx, 'lock', lookup, id);
    return instance && Command.of(context, tx, instance);
  }

  /** For an instance that `tx` has locked. */
  static async of(context: EngineContext, tx: Transaction, instance: InstanceRow): Promise<Command> {
    return new Command(context, tx, instance, await LoadedRun.resume(context, tx, instance.state));
  }

  constructor(
    private readonly context: EngineContext,
    readonly tx: Transaction,
    readonly instance: InstanceRow,
    readonly loaded: LoadedRun,
    created?: NewInstance,
  ) {
    this.run = loaded.run;
    this.baseline = { created, involvedCount: instance.involved.length };
    this.triggers = new Triggers(context, tx, [this]);
  }

  audit(event: AuditEvent): void {
    this.events.push(event);
  }

  requireActive(): void {
    if (this.run.state.suspended) throw new Refusal('conflict', 'This process instance is suspended.');
  }

  /** Steps, and sends every write. They travel with the commit. `actor` is null for a job or the seam. */
  finish(actor: string | null): Promise<void> {
    if (!isTracing()) return this.stepAndSave(actor);
    return traceCommand(this, this.baseline.created !== undefined, () => this.stepAndSave(actor));
  }

  private async stepAndSave(actor: string | null): Promise<void> {
    this.run.actor = actor;
    try {
      await this.stepToRest();
    } catch (error) {
      if (!this.checkpoint) throw error;
      const { jobId, elementId } = this.checkpoint;
      const failure = isNoFaultOfModel(error) ? new StepError(elementId, error) : error;
      throw failure instanceof StepError
        ? await keepFailure(this.tx, this.instance.id, jobId, failure)
        : error;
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
    const { jobId, undoPoints } = markCheckpoint(run, resume);
    await write(context, this, this.baseline, this.events);
    const elementId = run.tokens.peek(resume.tokenId)?.elementId ?? '';
    const stored = await commitSoFar(context, tx, instance.id, elementId);
    this.checkpoint = { jobId, elementId };
    await this.loaded.reload(stored.state);
    Object.assign(instance, stored);
    run.changes.length = 0;
    this.events = [];
    this.savepoints.length = 0;
    this.baseline = { created: undefined, involvedCount: instance.involved.length };
    if (run.state.suspended || !passCheckpoint(run, resume, jobId, undoPoints)) {
      throw new Error('It was interrupted or suspended just as it committed.');
    }
    for (let open = undoPoints.length; open > 0; open--) this.savepoint('savepoint');
  }

  private async stepToRest(): Promise<void> {
    const steps = step(this.run);
    for (let next = steps.next(), count = 1; !next.done; count++) {
      if (count % EFFECTS_PER_TURN === 0) await setImmediate();
      next = await this.perform(next.value).then(
        (result) => steps.next(result),
        (error: unknown) => {
          if (isNoFaultOfModel(error)) throw error;
          return steps.throw(error);
        },
      );
    }
  }

  private async call(effect: HandlerCall): Promise<HandlerResult> {
    const { context, tx, instance } = this;
    const begun = this.calledAhead[0]?.effect.idempotencyKey === effect.idempotencyKey;
    const mayBeSlow =
      MAY_BE_SLOW.includes(effect.work.kind) && !(begun && this.calledAhead[0]?.isSelfContained);
    if (mayBeSlow && tx instanceof Share) tx.leave();
    const giveBack = mayBeSlow
      ? await context.slots.take(tx, { review: !!instance.review, begun })
      : undefined;
    try {
      return await ((begun && this.calledAhead.shift()) || new Call(context, effect)).settle(this);
    } finally {
      giveBack?.();
    }
  }

  private async perform(effect: Effect): Promise<HandlerResult | undefined> {
    if (this.tx instanceof Share && (effect.type === 'commit' || effect.type === 'broadcast'))
      this.tx.leave();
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
        this.savepoint(effect.type);
    }
    return undefined;
  }

  private savepoint(action: keyof typeof SAVEPOINTS): void {
    for (const statement of SAVEPOINTS[action]) this.tx.send(statement);
    const { events, owed, savepoints } = this;
    if (action === 'savepoint') {
      savepoints.push([events.length, owed.length]);
      return;
    }
    const lengths = savepoints.pop();
    if (lengths && action === 'rollback-to-savepoint') [events.length, owed.length] = lengths;
  }
}

/** Neither an optional activity nor a job's attempts absorb these. */
function isNoFaultOfModel(error: unknown): boolean {
  return error instanceof NoSlot || error instanceof NeedsOwnTransaction || isDeadlock(error);
}
