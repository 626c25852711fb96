import { Roles, type Caller } from '@countersign/auth';
import { Execution, LIMITS, deliver, type Variable } from '@countersign/bpmn';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import { requireRole } from '../access.js';
import { attempt } from '../audit/attempts.js';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { isGuarded, requireUnguarded } from '../instances/guarded.js';
import { checkSubmission, expectedBy, valuesOf } from '../tasks/submission.js';
import { Triggers } from './triggers.js';

export type Nudge = { kind: 'message' | 'signal'; name: string } | { kind: 'trigger' };

/** Signals, messages and triggers from outside. If anything that follows fails, nothing has been received. */
export class Events {
  constructor(private readonly context: EngineContext) {}

  /** Reaches every unguarded instance that waits for it, and starts each model that begins with it. */
  async signal(caller: Caller, name: string, payload: Variable[] = [], async = false): Promise<void> {
    requireRole(caller, 'send a signal', Roles.modellers, Roles.operators);
    checkSubmission(payload, expectedBy(undefined, null));
    // What it starts has the same idempotency keys if the transaction is run again.
    const causeKey = orderedUuid();
    await this.context.locks.transaction((tx) =>
      new Triggers(this.context, tx, [], undefined, caller.subject).signal({
        name,
        payload,
        async,
        causeKey,
      }),
    );
  }

  /** `executionId` may be an instance's id, for whatever in it waits for the signal, or first waited for the message. */
  deliver(caller: Caller, executionId: string, nudge: Nudge, payload: Variable[] = []): Promise<void> {
    const [id = '', tokenId] = executionId.split(':');
    return attempt(
      this.context,
      { caller, action: `send a ${nudge.kind} to`, lookup: 'instance', id },
      async (command) => {
        requireRole(caller, `send a ${nudge.kind}`, Roles.modellers, Roles.operators);
        command.requireActive();
        checkSubmission(payload, expectedBy(undefined, null));
        if (payload.length > 0) await requireUnguarded(command);
        if (command.instance.review) throw notAllowed('A review is moved only by its own tasks and timers.');
        if (await isGuarded(command))
          requireRole(caller, `send a ${nudge.kind} to a guarded model`, Roles.operators);
        const target = executionIn(command, executionId);
        if (nudge.kind === 'trigger') {
          trigger(target, payload);
        } else {
          let wanted = nudge.kind === 'message' ? 1 : LIMITS.liveTokens;
          const addressed = (holder: Execution) =>
            (tokenId ? holder.id === target.id : holder.process.instanceId === target.process.instanceId) &&
            wanted-- > 0;
          if (deliver(command.run, { ...nudge, payload }, addressed) === 0) {
            throw new Refusal(
              'conflict',
              `This execution does not wait for the ${nudge.kind} '${nudge.name}'.`,
            );
          }
        }
        const { kind, ...named } = nudge;
        command.audit({
          type: `${kind}-received`,
          ...named,
          element: target.node.id,
          variables: valuesOf(payload),
        });
      },
    );
  }
}

/** An execution's id is its instance's, and unless it is the process itself, a colon and its token's. */
export function executionIn({ run }: Pick<Command, 'run'>, executionId: string): Execution {
  const [instanceId, tokenId] = executionId.toLowerCase().split(':');
  const [found] = tokenId ? [new Execution(run, Number(tokenId))] : run.with(`instance ${instanceId ?? ''}`);
  if (found?.alive && found.process.instanceId === instanceId) return found;
  throw notFound(tokenId ? 'execution' : 'running process instance', executionId);
}

function trigger(execution: Execution, payload: Variable[]): void {
  const { node, token, isLoopBody } = execution;
  if (!node.processor.traits?.triggerable || token.phase !== 'active' || token.awaits || isLoopBody) {
    throw new Refusal(
      'conflict',
      'Only a receive task or a triggerable task that waits, and not for a saga, can be triggered.',
    );
  }
  for (const { name, value, type } of payload) execution.setVariable(name, value, type);
  execution.complete();
}
