import { Roles, hasRole, type Caller } from '@countersign/auth';
import { cancel, type Execution, type Variable } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import { requireRole, requireWriter } from '../access.js';
import { attempt } from '../audit/audit-trail.js';
import { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { Denial, notAllowed, notFound } from '../denial.js';
import { describeVariables, type DescribedVariable } from '../queries/variables.js';
import { formOf, type Definition } from '../repository/definitions.js';
import { checkSubmission, expectedBy, valuesOf } from '../tasks/submission.js';
import { beginInstance } from './begin-instance.js';

export interface StartRequest {
  by: 'key' | 'id';
  definition: string;
  businessKey?: string | null | undefined;
  name?: string | null | undefined;
  variables?: Variable[] | undefined;
}

export interface Started {
  id: string;
  definition: Definition;
  startedAt: Date;
  ended: boolean;
  variables: DescribedVariable[];
}

export class Instances {
  constructor(private readonly context: EngineContext) {}

  /** If anything fails before the first wait, there is no instance. */
  start(caller: Caller, request: StartRequest): Promise<Started> {
    const { db, definitions } = this.context;
    const { by, variables = [] } = request;
    return db.transaction(async (tx) => {
      requireWriter(caller);
      const live = await definitions.findLive(tx, by, request.definition);
      if (!live) {
        const message = `No process definition is live under the ${by} '${request.definition}'.`;
        throw Refusal.ofField(
          'invalid',
          by === 'key' ? 'processDefinitionKey' : 'processDefinitionId',
          message,
        );
      }
      if (live.review) throw notAllowed('Only a saga starts a review.');
      if (live.guarded && !live.latest)
        throw notAllowed('Only the latest version of this model may be started.');
      const definition = await definitions.get(tx, live.id);
      const { starters, start } = definition.model;
      if (!hasRole(caller, Roles.modellers, ...starters.groups) && !starters.users.includes(caller.subject)) {
        throw new Denial({
          code: 'not-candidate',
          message: 'You are not among those who may start this process.',
        });
      }
      checkSubmission(variables, expectedBy(formOf(definition, start), null));

      const id = orderedUuid();
      const command = beginInstance(this.context, tx, definition, {
        ...request,
        instanceId: id,
        startedBy: caller.subject,
      });
      command.audit({ type: 'started', definition: definition.id, variables: valuesOf(variables) });
      await command.finish(caller.subject);
      const { run } = command;
      const last =
        run.root?.token ?? run.changes.findLast((change) => change.type === 'process-ended')?.token;
      return {
        id,
        definition,
        startedAt: new Date(run.context.now),
        ended: !run.root,
        variables: describeVariables(last?.variables ?? {}, last?.types, 'local'),
      };
    });
  }

  delete(caller: Caller, id: string, reason: string): Promise<void> {
    return attempt(this.context, { caller, action: 'delete', lookup: 'instance', id }, (command) => {
      const { review } = command.instance;
      const alsoAllowed = review ? Roles.supervisors : Roles.modellers;
      requireRole(caller, review ? 'delete a review' : 'delete an instance', Roles.operators, alsoAllowed);
      if (review?.initiator === caller.subject) throw notAllowed('You started what is under review.');
      cancel(runningRoot(command), reason);
    });
  }

  setVariables(caller: Caller, id: string, variables: Variable[]): Promise<void> {
    return attempt(
      this.context,
      { caller, action: 'set variables of', lookup: 'instance', id },
      async (command) => {
        requireRole(caller, 'set variables', Roles.modellers, Roles.operators);
        const root = runningRoot(command);
        const live = await this.context.definitions.findLive(command.tx, 'key', root.model.key);
        if (command.instance.review || live?.guarded) {
          throw notAllowed(
            'The variables of a process that answers or starts sagas are set only by its own tasks.',
          );
        }
        checkSubmission(variables, expectedBy(undefined, null));
        for (const { name, value, type } of variables) root.setLocal(name, value, type);
        command.audit({ type: 'variables-set', variables: valuesOf(variables) });
      },
    );
  }

  /** Ends it, if it still runs, with no check of who asks. */
  async end(tx: Transaction, id: string, reason: string, actor: string | null): Promise<void> {
    const command = await Command.lock(this.context, tx, 'instance', id);
    if (!command?.run.root) return;
    cancel(command.run.root, reason);
    await command.finish(actor);
  }
}

function runningRoot({ run, instance }: Command): Execution {
  if (!run.root) throw notFound('running process instance', instance.id);
  return run.root;
}
