import type { Run } from '@countersign/bpmn';
import { listWrite, rowWrite, type Transaction } from '@countersign/database';

export const insertSubscriptions = listWrite(
  'INSERT INTO subscriptions SELECT * FROM json_populate_recordset(null::subscriptions, $1)',
);
const remove = rowWrite(
  'DELETE FROM subscriptions WHERE id = $1',
  'DELETE FROM subscriptions WHERE id = ANY($1)',
);

/** Conditions are not written, since nothing outside their instance looks for them. */
export function writeSubscriptions(tx: Transaction, rootId: string, { changes, tokens, context }: Run): void {
  const added = new Map<string, object>();
  for (const change of changes) {
    if (!('subscription' in change) || change.subscription.kind === 'conditional') continue;
    const { instanceId, tokenId, subscription } = change;
    const { id, kind, name, elementId } = subscription;
    if (change.type === 'unsubscribed') {
      if (!added.delete(id)) tx.send(remove, [id]);
      continue;
    }
    // Flowable gives a boundary event, and the like, an execution of its own.
    const own = tokens.peek(tokenId)?.elementId === elementId ? '' : `:${elementId}`;
    added.set(id, {
      id,
      kind,
      name,
      created_at: new Date(context.now),
      root_id: rootId,
      instance_id: instanceId,
      element_id: elementId,
      execution_id: `${instanceId}:${tokenId}${own}`,
    });
  }
  if (added.size > 0) tx.send(insertSubscriptions, [JSON.stringify([...added.values()])]);
}
