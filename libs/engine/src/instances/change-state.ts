import { Roles, type Caller } from '@countersign/auth';
import { moveTokens } from '@countersign/bpmn';
import { Refusal } from '@countersign/runtime';
import { requireRole } from '../access.js';
import { attempt } from '../audit/attempts.js';
import type { EngineContext } from '../context.js';
import { notAllowed } from '../denial.js';
import { executionIn } from '../events/events.js';
import { isGuarded } from './guarded.js';

export interface StateChange {
  cancel: string[];
  start: string[];
}

/** Moves the tokens of a running instance by hand. */
export function changeState(
  context: EngineContext,
  caller: Caller,
  id: string,
  { cancel, start }: StateChange,
): Promise<void> {
  return attempt(
    context,
    { caller, action: 'change the state of', lookup: 'instance', id },
    async (command) => {
      requireRole(caller, "change an instance's state", Roles.operators, Roles.modellers);
      command.requireActive();
      if (await isGuarded(command))
        throw notAllowed(
          'Nobody moves the tokens of a process that answers or starts sagas, which could pass an approver.',
        );
      const problems = moveTokens(
        executionIn(command, id),
        cancel,
        start,
        `${caller.subject} changed the state.`,
      );
      if (problems.length > 0) throw new Refusal('invalid', problems.join(' '));
      command.audit({ type: 'state-changed', instance: id, cancelled: cancel, started: start });
    },
  );
}
