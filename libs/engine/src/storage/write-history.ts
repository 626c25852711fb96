import type { Change, Run } from '@countersign/bpmn';
import { listWrite, type Transaction } from '@countersign/database';

const saveActivities = listWrite(`
  INSERT INTO activities SELECT * FROM json_populate_recordset(null::activities, $1)
  ON CONFLICT (instance_id, token_id) DO UPDATE SET ended_at = excluded.ended_at, delete_reason = excluded.delete_reason`);

/** What began and ended within one command is written once. */
export function writeHistory(tx: Transaction, run: Run): void {
  const now = new Date(run.context.now);
  const activities = new Map<number, object>();
  for (const change of run.changes) {
    if (change.type === 'activity-started') {
      activities.set(change.tokenId, { ...activityRow(change), started_at: now });
    } else if (change.type === 'activity-ended') {
      const times = { started_at: new Date(change.startedAt), ended_at: now };
      activities.set(change.tokenId, { ...activityRow(change), ...times, delete_reason: change.reason });
    }
  }
  if (activities.size > 0) tx.send(saveActivities, [JSON.stringify([...activities.values()])]);
}

function activityRow({ instanceId, tokenId, node }: Change): object {
  return {
    instance_id: instanceId,
    token_id: tokenId,
    element_id: node.id,
    type: node.type,
    name: node.name,
  };
}
