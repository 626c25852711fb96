import { Roles, type Caller } from '@countersign/auth';
import { Migration, passedOver } from '@countersign/bpmn';
import { sql } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { maySee, requireRole } from '../access.js';
import { attempt } from '../audit/attempts.js';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { executionIn } from '../events/events.js';
import { isApprovedAllAlong, isGuarded } from './guarded.js';

export interface MigrationRequest {
  to: { id: string } | { key: string; version?: number | undefined };
  /** From an element's id in the old model to one in the new. */
  mapping?: ReadonlyMap<string, string>;
}

const version = sql<{ id: string }>(`
  SELECT id FROM definitions WHERE key = $1 AND state = 'live' AND version = coalesce($2, version) ORDER BY version DESC LIMIT 1`);

const renameOpen = ['activities', 'tasks'].map((table) =>
  sql(`UPDATE ${table} SET element_id = $3 WHERE instance_id = $1 AND token_id = $2 AND ended_at IS NULL`),
);
const renameJob = sql('UPDATE jobs SET element_id = $2 WHERE id = $1 AND element_id <> $2');

/** Moves a running instance to another definition. */
export class Migrations {
  constructor(private readonly context: EngineContext) {}

  /** What would stand in the way. Nothing is changed. */
  validate(caller: Caller, id: string, request: MigrationRequest): Promise<string[]> {
    return this.context.locks.transaction(async (_tx, lock) => {
      const command = await lock('instance', id);
      if (!command || !maySee(caller, command.instance)) throw notFound('process instance', id);
      return (await this.plan(caller, command, id, request)).migration.problems;
    });
  }

  migrate(caller: Caller, id: string, request: MigrationRequest): Promise<void> {
    return attempt(this.context, { caller, action: 'migrate', lookup: 'instance', id }, async (command) => {
      const { migration, from, to } = await this.plan(caller, command, id, request);
      if (migration.problems.length > 0)
        throw Refusal.ofField('invalid', 'activityMappings', migration.problems.join(' '));
      const { tx, run } = command;
      const renamed = [...migration.kept].filter(
        ([tokenId, node]) => run.token(tokenId).elementId !== node.id,
      );
      migration.apply();
      tx.send('UPDATE instances SET definition_id = $2 WHERE id = $1', [id, to]);
      for (const [tokenId, node] of renamed)
        for (const rename of renameOpen) tx.send(rename, [id, tokenId, node.id]);
      for (const tokenId of migration.kept.keys()) {
        for (const job of run.token(tokenId).jobs ?? []) tx.send(renameJob, [job.id, job.elementId]);
      }
      command.audit({ type: 'migrated', from, to, mapping: Object.fromEntries(request.mapping ?? []) });
    });
  }

  private async plan(
    caller: Caller,
    command: Command,
    id: string,
    { to, mapping = new Map() }: MigrationRequest,
  ) {
    requireRole(caller, 'migrate an instance', Roles.operators, Roles.modellers);
    command.requireActive();
    const { definitions } = this.context;
    const { tx, loaded } = command;
    const process = executionIn(command, id);
    const wanted = 'id' in to ? to.id : (await tx.query(version, [to.key, to.version ?? null]))[0]?.id;
    const live = await definitions.findLive(tx, 'id', wanted ?? '');
    if (!live)
      throw Refusal.ofField('invalid', 'toProcessDefinitionId', 'No such process definition is live.');
    const target = await definitions.get(tx, live.id);
    // A mapping could carry a token past an approver, which is more than one person may do.
    if (live.guarded || (await isGuarded(command))) {
      if (target.model.key !== process.model.key || !live.latest || mapping.size > 0) {
        throw notAllowed(
          'A process that answers or starts sagas moves only to its latest approved version, with no mapping.',
        );
      }
      // Or one person could lead an instance past the approvers while its model was theirs alone, and then move it.
      if (!(await isApprovedAllAlong(tx, process.process.instanceId)))
        throw notAllowed('This instance began on a version that no second person had approved.');
      const missed = passedOver(process, target.model).map((id) => `"${id}"`);
      if (missed.length > 0)
        throw notAllowed(`It would pass over ${missed.join(', ')}, so it must finish on its own version.`);
    }
    loaded.add(target);
    return {
      migration: new Migration(process, target, mapping),
      from: process.process.definitionId,
      to: target.id,
    };
  }
}
