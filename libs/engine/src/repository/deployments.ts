import { Roles, type Caller } from '@countersign/auth';
import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { validate as isUuid } from 'uuid';
import { requireRole } from '../access.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { syncStarts } from '../events/starts.js';
import type { Instances } from '../instances/instances.js';
import { guardModel } from './definitions.js';
import { readResources, type Bundle, type Resource } from './resources.js';
import { setState, store, traitsOf } from './store.js';

/** Deployments are rare, so they take turns: that settles version numbers and who ships a model. */
const TAKE_TURN = "SELECT pg_advisory_xact_lock(hashtext('countersign deployments'))";

/** Whether a guarded model asks for one of these decisions. */
const usedByGuarded = (keys: string) => `
  EXISTS (SELECT FROM definitions JOIN guarded_models USING (key), unnest(${keys}) decision
    WHERE state <> 'deleted' AND decision_keys && ARRAY[decision, '*'])`;

const touchesGuarded = sql<{ guarded: boolean }>(
  `SELECT EXISTS (SELECT FROM guarded_models WHERE key = ANY($1)) OR ${usedByGuarded('$2::text[]')} AS guarded`,
);

const readDeployment = sql<{ deployed_by: string | null; awaiting_approval: boolean; guarded: boolean }>(`
  SELECT deployed_by, awaiting_approval,
    EXISTS (SELECT FROM definitions JOIN guarded_models USING (key) WHERE deployment_id = $1)
      OR ${usedByGuarded('ARRAY(SELECT key FROM decisions WHERE deployment_id = $1)')} AS guarded
  FROM deployments WHERE id = $1 AND deleted_by IS NULL`);

/** A model that answers sagas, or starts them, is guarded: one person alone changes neither it nor its decisions. */
export class Deployments {
  constructor(
    private readonly context: EngineContext,
    private readonly instances: Instances,
  ) {}

  /** Returns the deployment's id. */
  async deploy(caller: Caller, name: string, resources: Resource[]): Promise<string> {
    requireRole(caller, 'deploy models', Roles.modellers);
    const { db, handlers } = this.context;
    const reviews = await db.query<{ key: string }>('SELECT key FROM guarded_models WHERE review');
    const bundle = readResources(
      resources,
      handlers,
      reviews.map(({ key }) => key),
    );
    // Calling a guarded model is a way of starting it.
    const keys = [...keysOf(bundle), ...bundle.processes.flatMap(({ model }) => traitsOf(model, 'calls'))];
    return db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      const [touches] = await tx.query(touchesGuarded, [
        keys,
        bundle.decisions.map(({ decision }) => decision.key),
      ]);
      return store(this.context, tx, {
        name,
        resources,
        bundle,
        by: caller.subject,
        awaiting: touches?.guarded ?? true,
      });
    });
  }

  /** Deploys a model that comes with the product, unless its key has been deployed. Nodes may do so together. */
  async ship(name: string, resources: Resource[], { review }: { review: boolean }): Promise<void> {
    const bundle = readResources(resources, this.context.handlers, []);
    await this.context.db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      for (const key of keysOf(bundle)) guardModel(tx, key, { review });
      const deployed = await tx.query('SELECT FROM definitions WHERE key = ANY($1) LIMIT 1', [
        keysOf(bundle),
      ]);
      if (deployed.length === 0)
        await store(this.context, tx, { name, resources, bundle, by: null, awaiting: false });
    });
  }

  async approve(caller: Caller, id: string): Promise<void> {
    requireRole(caller, 'approve a model', Roles.modellers, Roles.supervisors);
    await this.context.db.transaction(async (tx) => {
      const deployment = await this.lock(tx, id);
      if (!deployment.awaiting_approval) throw new Refusal('conflict', 'This deployment awaits no approval.');
      if (deployment.deployed_by === caller.subject)
        throw notAllowed('Somebody other than its author approves it.');
      tx.send(
        'UPDATE deployments SET awaiting_approval = false, approved_by = $2, approved_at = $3 WHERE id = $1',
        [id, caller.subject, new Date(this.context.now())],
      );
      await setState(this.context, tx, id, 'live');
    });
  }

  /** Its files are kept, since history refers to them. With `cascade`, its running instances are deleted. */
  async delete(caller: Caller, id: string, cascade: boolean): Promise<void> {
    requireRole(caller, 'delete a deployment', Roles.modellers);
    await this.context.db.transaction(async (tx) => {
      const { guarded, awaiting_approval } = await this.lock(tx, id);
      if (guarded && !awaiting_approval) {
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
      tx.send('UPDATE deployments SET deleted_by = $2 WHERE id = $1', [id, caller.subject]);
      await setState(this.context, tx, id, 'deleted');
    });
  }

  /** No new instance of a suspended definition starts. With `withInstances`, those that run stop or go on too. */
  async setSuspended(caller: Caller, id: string, suspended: boolean, withInstances: boolean): Promise<void> {
    const { db, definitions } = this.context;
    requireRole(caller, 'suspend or resume a definition', Roles.modellers, Roles.operators);
    await db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      const live = await definitions.findLive(tx, 'id', id);
      if (!live) throw notFound('live process definition', id);
      if (live.review && suspended)
        throw notAllowed('Payments wait for this review, so it cannot be suspended.');
      if (live.guarded) requireRole(caller, 'suspend or resume a model that starts sagas', Roles.operators);
      if (live.suspended === suspended)
        throw new Refusal('conflict', `This definition is already ${suspended ? 'suspended' : 'active'}.`);
      const changed = await tx.query<{ key: string }>(
        'UPDATE definitions SET suspended = $2 WHERE id = $1 RETURNING key',
        [id, suspended],
      );
      await syncStarts(
        this.context,
        tx,
        changed.map(({ key }) => key),
      );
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

  private async lock(tx: Transaction, id: string) {
    tx.send(TAKE_TURN);
    const [deployment] = isUuid(id) ? await tx.query(readDeployment, [id]) : [];
    if (!deployment) throw notFound('deployment', id);
    return deployment;
  }
}

function keysOf({ processes }: Bundle): string[] {
  return processes.map(({ model }) => model.key);
}
