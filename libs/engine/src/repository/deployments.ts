import { Roles, type Caller } from '@countersign/auth';
import type { JsonObject, ProcessModel } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid, validate as isUuid } from 'uuid';
import { requireRole } from '../access.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import type { Instances } from '../instances/instances.js';
import { guardModel } from './definitions.js';
import { readResources, type Bundle, type Resource } from './resources.js';

/** Deployments are rare, so they take turns: that settles version numbers and who ships a model. */
const TAKE_TURN = "SELECT pg_advisory_xact_lock(hashtext('countersign deployments'))";

const insertDefinition = sql(`
  INSERT INTO definitions
  SELECT concat_ws(':', $1::text, version, nextval('definition_numbers')), $1, version, $2, $3, $4, $5, $6, $7, $8
  FROM (SELECT coalesce(max(version), 0) + 1 AS version FROM definitions WHERE key = $1 AND state <> 'deleted') next`);

const readDeployment = sql<{ deployed_by: string | null; awaiting_approval: boolean; guarded: boolean }>(`
  SELECT deployed_by, awaiting_approval,
    EXISTS (SELECT FROM definitions JOIN guarded_models USING (key) WHERE deployment_id = $1) AS guarded
  FROM deployments WHERE id = $1 AND deleted_by IS NULL`);

/** A model that answers sagas, or starts them, is guarded: one person alone cannot change what runs under its key. */
export class Deployments {
  constructor(
    private readonly context: EngineContext,
    private readonly instances: Instances,
  ) {}

  /** Returns the deployment's id. */
  async deploy(caller: Caller, name: string, resources: Resource[]): Promise<string> {
    requireRole(caller, 'deploy models', Roles.modellers);
    const bundle = readResources(resources, this.context.handlers);
    return this.context.db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      const guarded = await tx.query('SELECT FROM guarded_models WHERE key = ANY($1)', [keysOf(bundle)]);
      return this.store(tx, { name, resources, bundle, by: caller.subject, awaiting: guarded.length > 0 });
    });
  }

  /** Deploys a model that comes with the product, unless its key has been deployed. Nodes may do so together. */
  async ship(name: string, resources: Resource[], { review }: { review: boolean }): Promise<void> {
    const bundle = readResources(resources, this.context.handlers);
    await this.context.db.transaction(async (tx) => {
      tx.send(TAKE_TURN);
      for (const key of keysOf(bundle)) guardModel(tx, key, { review });
      const deployed = await tx.query('SELECT FROM definitions WHERE key = ANY($1) LIMIT 1', [
        keysOf(bundle),
      ]);
      if (deployed.length === 0) await this.store(tx, { name, resources, bundle, by: null, awaiting: false });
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
      tx.send("UPDATE definitions SET state = 'live' WHERE deployment_id = $1", [id]);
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
      tx.send("UPDATE definitions SET state = 'deleted' WHERE deployment_id = $1", [id]);
    });
  }

  private async lock(tx: Transaction, id: string) {
    tx.send(TAKE_TURN);
    const [deployment] = isUuid(id) ? await tx.query(readDeployment, [id]) : [];
    if (!deployment) throw notFound('deployment', id);
    return deployment;
  }

  private async store(
    tx: Transaction,
    deployment: { name: string; resources: Resource[]; bundle: Bundle; by: string | null; awaiting: boolean },
  ): Promise<string> {
    const { name, resources, bundle, by, awaiting } = deployment;
    const id = orderedUuid();
    tx.send('INSERT INTO deployments VALUES ($1, $2, $3, $4, $5)', [
      id,
      name,
      new Date(this.context.now()),
      by,
      awaiting,
    ]);
    for (const file of resources)
      tx.send('INSERT INTO resources VALUES ($1, $2, $3)', [id, file.name, file.content]);
    for (const { model, resourceName } of bundle.processes) {
      const forms = await this.bindForms(tx, model, bundle);
      tx.send(insertDefinition, [
        model.key,
        awaiting ? 'awaiting-approval' : 'live',
        model.name,
        model.documentation,
        id,
        resourceName,
        model.start.processor.traits?.formKey !== undefined,
        JSON.stringify(forms),
      ]);
      if ([...model.nodes.values()].some(({ processor }) => processor.traits?.startsSaga)) {
        guardModel(tx, model.key, { review: false });
      }
    }
    return id;
  }

  /** A version keeps its own copy of its forms: those deployed with it, or else those of the version before. */
  private async bindForms(
    tx: Transaction,
    model: ProcessModel,
    bundle: Bundle,
  ): Promise<Record<string, JsonObject>> {
    const { definitions } = this.context;
    const before = await definitions.findLive(tx, 'key', model.key);
    const inherited = before && (await definitions.get(tx, before.id)).forms;
    const keys = [...model.nodes.values()].flatMap(({ processor }) => processor.traits?.formKey ?? []);
    return Object.fromEntries(
      keys.flatMap((key) => {
        const form = bundle.forms.get(key.replace(/^camunda-forms:deployment:/, '')) ?? inherited?.get(key);
        return form ? [[key, form.schema]] : [];
      }),
    );
  }
}

function keysOf({ processes }: Bundle): string[] {
  return processes.map(({ model }) => model.key);
}
