import { LIMITS, StepError, deliver, type Variable } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { log } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { notAllowed } from '../denial.js';
import { beginInstance } from '../instances/begin-instance.js';
import { isGuarded, isVouchedFor, vouchedFor } from '../instances/guarded.js';
import { loadInstance } from '../storage/instance-row.js';
import { valuesOf } from '../tasks/submission.js';

export interface Trigger {
  name: string;
  payload: Variable[];
  /** Whether what it triggers runs in jobs. */
  async?: boolean | undefined;
  /** The key of the step that raised it, from which the instances that it starts make theirs. */
  causeKey?: string;
}

const starts = sql<{ definition_id: string; element_id: string; guarded: boolean; vouched: boolean }>(`
  SELECT definition_id, element_id, EXISTS (SELECT FROM guarded_models WHERE key = split_part(definition_id, ':', 1)) AS guarded,
    ${vouchedFor('definition_id')} AS vouched
  FROM subscriptions WHERE kind = $1 AND name = $2 AND root_id IS NULL ORDER BY id`);

const waiting = sql<{ root_id: string }>(`
  SELECT DISTINCT root_id FROM subscriptions WHERE kind = 'signal' AND name = $1 AND root_id IS NOT NULL
  ORDER BY root_id`);

/**
 * Runs what a signal or a change of a record triggers, each as a command of its own within the same transaction.
 * Only an approved model reaches a guarded one, and only an approved model runs in a guarded one's transaction.
 */
export class Triggers {
  /** `underWay` are the commands that led here, outermost first. They are not written yet, so they are told in memory. */
  constructor(
    private readonly context: EngineContext,
    private readonly tx: Transaction,
    private readonly underWay: Command[],
    private readonly tally = { triggered: 0 },
    private readonly actor: string | null = null,
  ) {}

  async signal(trigger: Trigger, alreadyTold?: Command): Promise<void> {
    const { tx, underWay } = this;
    const roots = await tx.query(waiting, [trigger.name]);
    for (const command of underWay) if (command !== alreadyTold) await this.tellUnderWay(command, trigger);
    const others = roots.filter(({ root_id: id }) => !underWay.some(({ instance }) => instance.id === id));
    const sender = await this.senderTo(others);
    for (const { root_id: id } of others) {
      const command = await this.lock(id);
      if (!command || (!sender.vouched && (await isGuarded(command)))) continue;
      const apart = sender.guarded && !(await isVouchedFor(command));
      command.run.triggerDepth = this.depth;
      if (await this.tell(command, { ...trigger, async: apart || trigger.async }))
        await (apart ? command.save(this.cause) : this.finish(command));
    }
    await this.start('signal', trigger);
  }

  data(trigger: Trigger): Promise<void> {
    return this.start('data', trigger);
  }

  /** Waiting for another instance holds a connection, as a slow call does. */
  private async lock(id: string): Promise<Command | undefined> {
    const { context, tx, underWay } = this;
    const free = await loadInstance(tx, 'lock if free', 'instance', id);
    if (free) return Command.of(context, tx, free);
    const giveBack = await context.slots.take(tx, { review: !!underWay[0]?.instance.review, begun: false });
    return Command.lock(context, tx, 'instance', id).finally(giveBack);
  }

  private async tellUnderWay(to: Command, signal: Trigger): Promise<void> {
    const sender = this.underWay.at(-1);
    if (to === sender) await this.tell(to, signal);
    else sender?.owed.push({ to, signal });
  }

  /** It is not looked up if nobody listens. */
  private async senderTo(listeners: unknown[]): Promise<{ guarded: boolean; vouched: boolean }> {
    const sender = this.underWay.at(-1);
    if (!sender || listeners.length === 0) return { guarded: false, vouched: false };
    const [guarded, vouched] = await Promise.all([isGuarded(sender), isVouchedFor(sender)]);
    return { guarded, vouched };
  }

  private get depth(): number {
    return (this.underWay.at(-1)?.run.triggerDepth ?? 0) + 1;
  }

  /** The person whose action led here. */
  private get cause(): string | null {
    return this.underWay.at(-1)?.run.actor ?? this.actor;
  }

  private async tell(command: Command, { name, payload: given, async }: Trigger): Promise<boolean> {
    const payload = given.length > 0 && (await isGuarded(command)) ? [] : given;
    const told = deliver(
      command.run,
      { kind: 'signal', name, payload, async },
      (holder, { elementId }) => !holder.nodeById(elementId).event?.local,
    );
    if (told > 0) command.audit({ type: 'signal-received', name, variables: valuesOf(payload) });
    return told > 0;
  }

  private async start(kind: 'signal' | 'data', { name, payload, async, causeKey }: Trigger): Promise<void> {
    const { context, tx } = this;
    const listeners = await tx.query(starts, [kind, name]);
    const sender = await this.senderTo(listeners);
    for (const { definition_id: id, element_id: startAt, guarded, vouched } of listeners) {
      const definition = await context.definitions.get(tx, id);
      const apart = sender.guarded && !(sender.vouched && vouched);
      let command;
      try {
        // Any modeller can raise a trigger, but not every modeller may start a model that moves money.
        if (guarded && !sender.vouched) {
          throw notAllowed(
            `'${name}' would start ${id}, which only another guarded model may trigger, once it is approved.`,
          );
        }
        command = beginInstance(context, tx, definition, {
          instanceId: orderedUuid(),
          startedBy: this.actor,
          variables: payload,
          startAt,
          async: apart || async === true || definition.model.nodes.get(startAt)?.event?.async,
          causeKey: causeKey && `${causeKey}/${definition.model.key}/${startAt}`,
          triggerDepth: this.depth,
        });
      } catch (error) {
        if (!apart) throw error;
        const reason = (error as Error).message;
        this.underWay.at(-1)?.audit({ type: 'trigger-failed', definition: id, [kind]: name, reason });
        log.error({ definition: id, alert: 'trigger-failed' }, 'a triggered model could not be started');
        continue;
      }
      command.audit({ type: 'started', definition: id, [kind]: name, variables: valuesOf(payload) });
      await (apart ? command.save(this.cause) : this.finish(command));
    }
  }

  private async finish(command: Command): Promise<void> {
    const { context, tx, underWay, tally } = this;
    if (this.depth > LIMITS.triggerDepth) {
      throw new Error(`Triggers may fire each other ${LIMITS.triggerDepth} deep. Is there a loop?`);
    }
    if (++tally.triggered > LIMITS.triggeredPerTransaction) {
      throw new Error(
        `The triggers of one transaction may reach ${LIMITS.triggeredPerTransaction} instances.`,
      );
    }
    command.mayCommit = false;
    command.triggers = new Triggers(context, tx, [...underWay, command], tally);
    const key = command.run.root?.model.key ?? '';
    await command.finish(this.cause).catch((error: unknown) => {
      if (!(error instanceof StepError) || underWay.length === 0) throw error;
      if (error.cause instanceof TriggeredFailure) throw error.cause;
      throw new TriggeredFailure(`It triggered '${key}', where ${error.message}`, { cause: error });
    });
    for (const { to, signal } of command.owed) await this.tellUnderWay(to, signal);
  }
}

/** Names the last process of a chain of triggers, however long the chain is. */
class TriggeredFailure extends Error {}
