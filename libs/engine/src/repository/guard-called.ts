import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import type { EngineContext } from '../context.js';
import { guardModel } from './definitions.js';

const guardedIn = sql<{ id: string; key: string; current: boolean }>(
  'SELECT id, key, true AS current FROM definitions JOIN guarded_models USING (key) WHERE deployment_id = $1',
);

/** A call may be bound to any of them. A current one is the latest, or may become it. */
const versionsOf = sql<{ id: string; key: string; current: boolean }>(`
  SELECT id, key, version >= coalesce(max(version) FILTER (WHERE state = 'live') OVER (), 0) AS current
  FROM definitions WHERE key = $1 AND state <> 'deleted'`);

/**
 * What a guarded model calls is part of it, so one person must not be able to change that either. This holds from the
 * moment it is deployed, so that what its approver reads is what will run.
 */
export async function guardCalled(
  { definitions }: EngineContext,
  tx: Transaction,
  deploymentId: string,
): Promise<void> {
  const callers = await tx.query(guardedIn, [deploymentId]);
  const seen = new Set(callers.map(({ key }) => key));
  for (const caller of callers) {
    const { model } = await definitions.get(tx, caller.id);
    for (const { id, line, processor } of model.nodes.values()) {
      const key = processor.traits?.calls;
      if (!key || seen.has(key)) continue;
      if (!key.includes('{')) {
        seen.add(key);
        guardModel(tx, key, { review: false });
        callers.push(...(await tx.query(versionsOf, [key])));
      } else if (caller.current) {
        throw Refusal.ofField(
          'invalid',
          'file',
          `line ${line}, "${id}": '${caller.key}' is guarded, or is called by a guarded model, so its calledElement must be a key and not an expression.`,
        );
      }
    }
  }
}
