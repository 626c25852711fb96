import { sql, type Queryable } from '@countersign/database';
import type { Command } from '../commands/command.js';
import { notAllowed } from '../denial.js';

const guardedAmong = sql<object>('SELECT FROM guarded_models WHERE key = ANY($1)');

/** Whether it, or any process that it has called, answers or starts sagas. */
export async function isGuarded({ tx, instance, run }: Command): Promise<boolean> {
  if (instance.review) return true;
  const keys = new Set(run.find(({ process }) => process !== undefined).map(({ model }) => model.key));
  return (await tx.query(guardedAmong, [[...keys]])).length > 0;
}

/** Whether the definition `id` is guarded and no one person's work. */
export const vouchedFor = (id: string): string => `
  EXISTS (SELECT FROM definitions d JOIN guarded_models USING (key) WHERE d.id = ${id} AND d.approved)`;

export async function isVouchedFor({ tx, run }: Command): Promise<boolean> {
  const id = run.root?.process.definitionId ?? '';
  return (await tx.query(`SELECT WHERE ${vouchedFor('$1')}`, [id])).length > 0;
}

const approvedAllAlong = sql<object>(`
  SELECT FROM instances i JOIN definitions d ON d.id = i.definition_id JOIN deployments p ON p.id = d.deployment_id
  WHERE i.id = $1 AND p.approved AND (p.approved_at IS NULL OR p.approved_at <= i.started_at OR p.approved_at <= p.live_at)`);

/** An approval does not reach back: what began before it may have run decisions and calls that the approver never saw. */
export async function isApprovedAllAlong(db: Queryable, instanceId: string): Promise<boolean> {
  return (await db.query(approvedAllAlong, [instanceId])).length > 0;
}

export async function requireUnguarded(command: Command): Promise<void> {
  if (await isGuarded(command)) {
    throw notAllowed(
      'The variables of a process that answers or starts sagas are set only by its own tasks.',
    );
  }
}
