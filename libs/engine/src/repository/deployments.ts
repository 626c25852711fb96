import type { AuditEvent } from '@countersign/audit';
import { Roles, type Caller } from '@countersign/auth';
import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { validate as isUuid } from 'uuid';
import { requireRole } from '../access.js';
import { recordRefusal } from '../audit/attempts.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { syncStarts } from '../events/starts.js';
import type { Instances } from '../instances/instances.js';
import { approve, overtakenKeys, quoted } from './approvals.js';
import { TAKE_TURN, guardModel, guardsOn, isPartOfReview } from './guards.js';
import { readResources, type Resource } from './resources.js';
import { setState, store, subjectOf } from './store.js';

export interface DeployOptions {
  /** What changed and why, for whoever approves it. */
  note?: string | undefined;
  /** The deployments that its author started from. It is refused if it would replace any other. */
  basedOn?: string[] | undefined;
}

interface Deployment {
  id: string;
  deployedBy: string | null;
  live: boolean;
  approved: boolean;
}

const readDeployment = sql<Deployment>(`
  SELECT id, deployed_by AS "deployedBy", live_at IS NOT NULL AS live, approved
  FROM deployments WHERE id = $1 AND deleted_by IS NULL`);

/** A model that answers sagas, or starts them, is guarded: one person alone changes neither it nor what it calls. */
export class Deployments {
  constructor(
    private readonly context: EngineContext,
    private readonly instances: Instances,
  ) {}

  /** Returns the deployment's id. */
  async deploy(
    caller: Caller,
    name: string,
    resources: Resource[],
    options: DeployOptions = {},
  ): Promise<string> {
    requireRole(caller, 'deploy models', Roles.modellers);
    const { context } = this;
    const { note = null, basedOn } = options;
    const reviews = await context.db.query<{ key: string }>('SELECT key FROM guarded_models WHERE review');
    const bundle = readResources(
      resources,
      context.handlers,
      reviews.map(({ key }) => key),
    );
    return context.db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      const { id, awaitingApproval } = await store(context, tx, {
        name,
        note,
        resources,
        bundle,
        by: caller.subject,
      });
      const overtaken = basedOn ? await overtakenKeys(tx, id, basedOn) : [];
      if (overtaken.length > 0) {
        const why = `The live version of ${quoted(overtaken)} is not the one that this was based on, and this would undo it.`;
        throw new Refusal('conflict', why);
      }
      if (!awaitingApproval) await setState(context, tx, id, 'live');
      return id;
    });
  }

  /** Deploys a model that comes with the product, unless its key has been deployed. Nodes may do so together. */
  async ship(name: string, resources: Resource[], { review }: { review: boolean }): Promise<void> {
    const { context } = this;
    const bundle = readResources(resources, context.handlers, []);
    const keys = bundle.processes.map(({ model }) => model.key);
    await context.db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      for (const key of keys) guardModel(tx, key, { review });
      if ((await tx.query('SELECT FROM definitions WHERE key = ANY($1) LIMIT 1', [keys])).length > 0) return;
      const { id } = await store(context, tx, { name, note: null, resources, bundle, by: null });
      await setState(context, tx, id, 'live');
    });
  }

  /** `including` names the unapproved deployments that it depends on, which are approved with it. */
  approve(caller: Caller, id: string, including: string[] = []): Promise<void> {
    return this.act(caller, 'approve', id, async (tx, deployment) => {
      requireRole(caller, 'approve a model', Roles.modellers, Roles.supervisors);
      if (deployment.approved) throw new Refusal('conflict', 'This deployment awaits no approval.');
      await approve(this.context, tx, deployment, caller.subject, including);
    });
  }

  refuse(caller: Caller, id: string, reason: string): Promise<void> {
    return this.act(caller, 'refuse', id, async (tx, deployment) => {
      requireRole(caller, 'refuse a model', Roles.modellers, Roles.supervisors);
      if (deployment.live)
        throw new Refusal('conflict', 'This deployment is live, so it is too late to refuse it.');
      tx.send('UPDATE deployments SET refusal = $2 WHERE id = $1', [id, reason]);
      await this.remove(tx, caller, deployment, { type: 'proposal-refused', reason });
    });
  }

  /** Its files are kept, since history refers to them. With `cascade`, its running instances are deleted. */
  delete(caller: Caller, id: string, cascade: boolean): Promise<void> {
    return this.act(caller, 'delete', id, async (tx, deployment) => {
      requireRole(caller, 'delete a deployment', Roles.modellers);
      if (deployment.live && (await guardsOn(tx, id)).holds) {
        throw notAllowed(
          'A model that answers or starts sagas is replaced by an approved version, not deleted.',
        );
      }
      const running = await tx.query<{ id: string }>(
        `SELECT i.id FROM instances i JOIN definitions d ON d.id = i.definition_id
         WHERE d.deployment_id = $1 AND i.ended_at IS NULL ORDER BY i.id`,
        [id],
      );
      if (running.length > 0 && !cascade) {
        throw new Refusal(
          'conflict',
          `It has ${running.length} running instances. Send cascade=true to delete them.`,
        );
      }
      for (const instance of running) {
        await this.instances.end(tx, instance.id, 'Its deployment was deleted.', caller.subject);
      }
      await this.remove(tx, caller, deployment, { type: deployment.live ? 'deleted' : 'proposal-withdrawn' });
    });
  }

  /** No new instance of a suspended definition starts. With `withInstances`, those that run stop or go on too. */
  async setSuspended(caller: Caller, id: string, suspended: boolean, withInstances: boolean): Promise<void> {
    const { db, definitions, audit } = this.context;
    requireRole(caller, 'suspend or resume a definition', Roles.modellers, Roles.operators);
    const found = await definitions.findLive(db, 'id', id);
    if (!found) throw notFound('live process definition', id);
    await this.act(caller, suspended ? 'suspend' : 'activate', found.deploymentId, async (tx) => {
      const live = (await definitions.findLive(tx, 'id', id)) ?? found;
      if (suspended && (await isPartOfReview(tx, live.key)))
        throw notAllowed('Payments wait for this review, so it cannot be suspended.');
      if (live.guarded) requireRole(caller, 'suspend or resume a model that starts sagas', Roles.operators);
      if (live.suspended === suspended)
        throw new Refusal('conflict', `This definition is already ${suspended ? 'suspended' : 'active'}.`);
      tx.send('UPDATE definitions SET suspended = $2 WHERE id = $1', [id, suspended]);
      await syncStarts(this.context, tx, [live.key]);
      const event = { type: suspended ? 'suspended' : 'resumed', definition: id };
      await audit.record(tx, subjectOf(live.deploymentId), caller.subject, event);
    });
    const instances = withInstances
      ? await db.query<{ id: string }>(
          'SELECT id FROM instances WHERE definition_id = $1 AND ended_at IS NULL AND parent_id IS NULL AND suspended <> $2',
          [id, suspended],
        )
      : [];
    for (const instance of instances) {
      // One that has ended, or been suspended, in the meantime needs nothing.
      await this.instances.setSuspended(caller, instance.id, suspended).catch((error: unknown) => {
        if (!(error instanceof Refusal && ['conflict', 'not-found'].includes(error.kind))) throw error;
      });
    }
  }

  private async remove(
    tx: Transaction,
    { subject }: Caller,
    { id }: Deployment,
    event: AuditEvent,
  ): Promise<void> {
    const { context } = this;
    tx.send('UPDATE deployments SET deleted_by = $2, deleted_at = $3 WHERE id = $1', [
      id,
      subject,
      new Date(context.now()),
    ]);
    await setState(context, tx, id, 'deleted');
    await context.audit.record(tx, subjectOf(id), subject, event);
  }

  /** A person's act on a deployment, in its turn. If it is refused, the trail says so. */
  private async act(
    caller: Caller,
    action: string,
    id: string,
    work: (tx: Transaction, deployment: Deployment) => Promise<void>,
  ): Promise<void> {
    let deployment: Deployment | undefined;
    try {
      await this.context.db.transaction(async (tx) => {
        tx.send(TAKE_TURN);
        [deployment] = isUuid(id) ? await tx.query(readDeployment, [id]) : [];
        if (!deployment) throw notFound('deployment', id);
        await work(tx, deployment);
      });
    } catch (error) {
      if (deployment) await recordRefusal(this.context, subjectOf(deployment.id), caller, action, error);
      throw error;
    }
  }
}
