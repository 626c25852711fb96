import { LIMITS, deliver, type Variable } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { v7 as orderedUuid } from 'uuid';
import { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { notAllowed } from '../denial.js';
import { beginInstance } from '../instances/begin-instance.js';
import { isGuarded } from '../instances/guarded.js';
import { valuesOf } from '../tasks/submission.js';

export interface Trigger {
  name: string;
  payload: Variable[];
  /** Whether what it triggers runs in jobs. */
  async?: boolean | undefined;
  /** The key of the step that raised it, from which the instances that it starts make theirs. */
  causeKey?: string;
}

const starts = sql<{ definition_id: string; element_id: string; guarded: boolean }>(`
  SELECT definition_id, element_id, EXISTS (SELECT FROM guarded_models WHERE key = split_part(definition_id, ':', 1)) AS guarded
  FROM subscriptions WHERE kind = $1 AND name = $2 AND root_id IS NULL ORDER BY id`);

const waiting = sql<{ root_id: string }>(`
  SELECT DISTINCT root_id FROM subscriptions WHERE kind = 'signal' AND name = $1 AND root_id IS NOT NULL
  ORDER BY root_id LIMIT ${LIMITS.triggeredPerTransaction + 1}`);

/** Runs what a signal or a change of a record triggers, each as a command of its own within the same transaction. */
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
    const { context, tx, underWay } = this;
    const roots = await tx.query(waiting, [trigger.name]);
    for (const command of underWay) if (command !== alreadyTold) await this.tell(command, trigger);
    for (const { root_id: id } of roots) {
      if (underWay.some(({ instance }) => instance.id === id)) continue;
      const command = await Command.lock(context, tx, 'instance', id);
      if (!command) continue;
      command.run.triggerDepth = this.depth;
      if (await this.tell(command, trigger)) await this.finish(command);
    }
    await this.start('signal', trigger);
  }

  data(trigger: Trigger): Promise<void> {
    return this.start('data', trigger);
  }

  private async raisedByGuarded(): Promise<boolean> {
    const key = this.underWay.at(-1)?.run.root?.model.key ?? '';
    return (await this.context.definitions.findLive(this.tx, 'key', key))?.guarded === true;
  }

  private get depth(): number {
    return (this.underWay.at(-1)?.run.triggerDepth ?? 0) + 1;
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
    for (const { definition_id: id, element_id: startAt, guarded } of await tx.query(starts, [kind, name])) {
      // Any modeller can raise a trigger, but not every modeller may start a model that moves money.
      if (guarded && !(await this.raisedByGuarded())) {
        throw notAllowed(`'${name}' would start ${id}, which only another guarded model may trigger.`);
      }
      const definition = await context.definitions.get(tx, id);
      const command = beginInstance(context, tx, definition, {
        instanceId: orderedUuid(),
        startedBy: this.actor,
        variables: payload,
        startAt,
        async: async === true || definition.model.nodes.get(startAt)?.event?.async,
        causeKey: causeKey && `${causeKey}/${definition.model.key}/${startAt}`,
        triggerDepth: this.depth,
      });
      command.audit({ type: 'started', definition: id, [kind]: name, variables: valuesOf(payload) });
      await this.finish(command);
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
    await command.finish(underWay.at(-1)?.run.actor ?? this.actor);
  }
}
