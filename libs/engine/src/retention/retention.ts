import { Roles, type Caller } from '@countersign/auth';
import { BackgroundLoop, Refusal } from '@countersign/runtime';
import { requireRole } from '../access.js';
import { attempt } from '../audit/attempts.js';
import type { EngineContext } from '../context.js';
import { notAllowed } from '../denial.js';

const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
const INSTANCES_AT_ONCE = 100;

/** Reviews, and whatever ran a model that may start sagas, are kept whole. */
const MAY_GO = `i.review IS NULL AND NOT EXISTS (
  SELECT FROM instances part JOIN guarded_models g ON g.key = split_part(part.definition_id, ':', 1) WHERE part.root_id = i.id)`;

const IN_INSTANCES = 'instance_id IN (SELECT id FROM instances WHERE root_id = ANY($1))';

/** In this order, so that whatever a crash leaves is still found from its root. */
const PARTS = [
  ['task_notes', 'root_id = ANY($1)'],
  ['task_drafts', 'root_id = ANY($1)'],
  ['tasks', IN_INSTANCES],
  ['activities', IN_INSTANCES],
  ['instance_traces', 'root_id = ANY($1)'],
  ['tokens', 'root_id = ANY($1)'],
  ['instances', 'root_id = ANY($1) AND id <> root_id'],
];

/** Removes the history of ended instances, a batch of rows at a time. It never touches an audit trail. */
export class Retention {
  private loop: BackgroundLoop | undefined;

  constructor(
    private readonly context: EngineContext,
    private readonly batchRows = 1_000,
  ) {}

  start(keepDays: number): void {
    const work = async () => ((await this.purge(this.context.now() - keepDays * DAY_MS)) > 0 ? 0 : undefined);
    this.loop = new BackgroundLoop({ name: 'purging history', pollMs: HOUR_MS, work });
    this.loop.start();
  }

  async stop(): Promise<void> {
    await this.loop?.stop();
  }

  /** Purges some of the instances that ended before that time, and returns how many. Nodes may do so together. */
  async purge(endedBefore: number): Promise<number> {
    const roots = await this.context.db.query<{ id: string }>(
      `SELECT id FROM instances i WHERE ended_at < $1 AND parent_id IS NULL AND NOT purged AND ${MAY_GO}
       ORDER BY ended_at LIMIT ${INSTANCES_AT_ONCE}`,
      [new Date(endedBefore)],
    );
    if (roots.length > 0) await this.remove(roots.map(({ id }) => id));
    return roots.length;
  }

  /** One instance, now. Its audit trail says who asked. */
  async delete(caller: Caller, id: string): Promise<void> {
    await attempt(this.context, { caller, action: 'purge', lookup: 'instance', id }, async (command) => {
      requireRole(caller, 'delete history', Roles.operators, Roles.modellers);
      if (command.run.root || command.instance.id !== id.toLowerCase()) {
        throw new Refusal(
          'conflict',
          'Only an instance that has ended, and that no other called, can be purged.',
        );
      }
      const free = await command.tx.query(`SELECT FROM instances i WHERE id = $1 AND ${MAY_GO}`, [id]);
      if (free.length === 0)
        throw notAllowed('The history of a process that answers or starts sagas is kept.');
      command.audit({ type: 'history-purged' });
    });
    await this.remove([id]);
  }

  private async remove(rootIds: string[]): Promise<void> {
    const { db } = this.context;
    for (const [table = '', where = ''] of PARTS) {
      const batch = `DELETE FROM ${table} WHERE ctid = ANY (ARRAY(SELECT ctid FROM ${table} WHERE ${where} LIMIT $2)) RETURNING 1`;
      while ((await db.query(batch, [rootIds, this.batchRows])).length > 0);
    }
    await db.query(
      "UPDATE instances SET purged = true, variables = '{}', variable_types = NULL, name = NULL WHERE id = ANY($1)",
      [rootIds],
    );
  }
}
