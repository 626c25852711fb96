import { Roles, type Caller } from '@countersign/auth';
import { cancel, setSuspended, type Execution, type Variable } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import { requireRole, requireWriter } from '../access.js';
import { attempt } from '../audit/attempts.js';
import { Command } from '../commands/command.js';
import { ALONE } from '../commands/group-commit.js';
import type { EngineContext } from '../context.js';
import { Denial, notAllowed } from '../denial.js';
import { executionIn } from '../events/events.js';
import { messageStart } from '../events/starts.js';
import { describeVariables, type DescribedVariable } from '../queries/variables.js';
import { formOf, type Definition } from '../repository/definitions.js';
import { checkSubmission, expectedBy, valuesOf, withDefaults } from '../tasks/submission.js';
import { beginInstance } from './begin-instance.js';
import { changeState, type StateChange } from './change-state.js';
import { isGuarded } from './guarded.js';
import { mayStart } from './startable.js';

export interface StartRequest {
  by: 'key' | 'id' | 'message';
  /** The key, the id, or the name of the message. */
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

const FIELDS = { key: 'processDefinitionKey', id: 'processDefinitionId', message: 'message' };

/** Taking a lease away fences the job that holds it. A worker's lease is left to run out. */
const suspendJobs = sql(`
  UPDATE jobs SET suspended = $2, lease = CASE WHEN topic IS NOT NULL THEN lease END
  WHERE instance_id IN (SELECT id FROM instances WHERE root_id = $1)`);

export class Instances {
  constructor(private readonly context: EngineContext) {}

  /** If anything fails before the first wait, there is no instance. */
  async start(caller: Caller, request: StartRequest): Promise<Started> {
    const { groups, locks, definitions } = this.context;
    const { by, variables: given = [] } = request;
    // It is the same on a second attempt, and so are the idempotency keys that are made from it.
    const id = orderedUuid();
    const work = async (tx: Transaction): Promise<Started> => {
      requireWriter(caller);
      const [event] = by === 'message' ? await tx.query(messageStart, [request.definition]) : [];
      const live = await definitions.findLive(
        tx,
        by === 'key' ? by : 'id',
        by === 'message' ? (event?.definition_id ?? '') : request.definition,
      );
      if (!live) {
        const message = `No process definition is live under the ${by} '${request.definition}'.`;
        throw Refusal.ofField('invalid', FIELDS[by], message);
      }
      if (live.review) throw notAllowed('Only a saga starts a review.');
      if (live.guarded && !live.latest)
        throw notAllowed('Only the latest version of this model may be started.');
      const definition = await definitions.get(tx, live.id);
      const { nodes } = definition.model;
      const start = nodes.get(event?.element_id ?? '') ?? definition.model.start;
      if (live.suspended) throw new Refusal('conflict', `The process definition ${live.id} is suspended.`);
      if (!mayStart(caller, definition, live)) {
        throw new Denial({
          code: 'not-candidate',
          message: 'You are not among those who may start this process.',
        });
      }
      const form = formOf(definition, start);
      const scope = {
        variable: (name: string) => given.find((variable) => variable.name === name)?.value,
        execution: {},
        now: this.context.now(),
      };
      const variables = withDefaults(given, form, scope);
      // The vendors' clients send more than a form inside the model lists, and only a guarded model minds.
      const open = !live.guarded && form === start.processor.traits?.form;
      checkSubmission(
        variables,
        { ...expectedBy(form, null), ...(open && { fields: undefined }) },
        { scope, guarded: live.guarded },
      );

      const command = beginInstance(this.context, tx, definition, {
        businessKey: request.businessKey ?? null,
        name: request.name,
        variables,
        startAt: event?.element_id,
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
    };
    const started = await groups.unlocked(work);
    return started === ALONE ? locks.transaction(work) : started;
  }

  delete(caller: Caller, id: string, reason: string): Promise<void> {
    return attempt(this.context, { caller, action: 'delete', lookup: 'instance', id }, async (command) => {
      await requireKeeper(caller, 'delete', command);
      cancel(runningRoot(command, id), reason);
    });
  }

  /** Suspends or resumes it, with every process that it has called. A job that is running then does not commit. */
  setSuspended(caller: Caller, id: string, suspended: boolean): Promise<void> {
    const action = suspended ? 'suspend' : 'resume';
    return attempt(this.context, { caller, action, lookup: 'instance', id }, async (command) => {
      const { tx, run } = command;
      await requireKeeper(caller, action, command);
      runningRoot(command, id);
      if (suspended === (run.state.suspended !== undefined)) {
        throw new Refusal(
          'conflict',
          `This process instance is already ${suspended ? 'suspended' : 'active'}.`,
        );
      }
      setSuspended(run, suspended);
      tx.send('UPDATE instances SET suspended = $2 WHERE root_id = $1 AND ended_at IS NULL', [id, suspended]);
      tx.send(suspendJobs, [id, suspended]);
      for (const topic of ['jobs', 'timers']) tx.afterCommit(() => this.context.db.wakeups.ring(topic));
      command.audit({ type: suspended ? 'suspended' : 'resumed' });
    });
  }

  changeState(caller: Caller, id: string, change: StateChange): Promise<void> {
    return changeState(this.context, caller, id, change);
  }

  /** Ends it, if it still runs, with no check of who asks. */
  async end(tx: Transaction, id: string, reason: string, actor: string | null): Promise<void> {
    const command = await Command.lock(this.context, tx, 'instance', id);
    if (!command?.run.root) return;
    cancel(command.run.root, reason);
    await command.finish(actor);
  }
}

/** Stopping a guarded instance holds up or drops a payment, which is no modeller's business. */
async function requireKeeper(caller: Caller, action: string, command: Command): Promise<void> {
  const { review } = command.instance;
  if (review) requireRole(caller, `${action} a review`, Roles.operators, Roles.supervisors);
  else if (await isGuarded(command)) requireRole(caller, `${action} a guarded instance`, Roles.operators);
  else requireRole(caller, `${action} an instance`, Roles.operators, Roles.modellers);
  if (review?.initiator === caller.subject) throw notAllowed('You started what is under review.');
}

function runningRoot(command: Command, id: string): Execution {
  const process = executionIn(command, id);
  if (process.parent)
    throw new Refusal('conflict', `This process was called by another. Act on ${command.instance.id}.`);
  return process;
}
