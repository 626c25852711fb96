import { createHash } from 'node:crypto';
import type { Change, Json } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import type { InstanceRow } from '../commands/instance-row.js';

export interface AuditEvent {
  type: string;
  [detail: string]: Json | undefined;
}

export interface StoredEntry {
  seq: number;
  at: Date;
  actor: string | null;
  /** As text, since the hash covers its exact bytes. */
  events: string;
}

const insert = sql(
  'INSERT INTO audit_entries (instance_id, seq, at, actor, events, hash) VALUES ($1, $2, $3, $4, $5, $6)',
);

/** Each root instance has a chain of its own, whose head is in its row: the lock that is held already orders it. */
export function appendEntry(
  tx: Transaction,
  instance: InstanceRow,
  { at, actor, events }: { at: number; actor: string | null; events: AuditEvent[] },
): void {
  const entry = { seq: ++instance.auditSeq, at: new Date(at), actor, events: JSON.stringify(events) };
  instance.auditHash = hashOf(instance.id, instance.auditHash, entry);
  tx.send(insert, [instance.id, entry.seq, entry.at, actor, entry.events, instance.auditHash]);
}

export function hashOf(
  instanceId: string,
  previous: Buffer,
  { seq, at, actor, events }: StoredEntry,
): Buffer {
  return createHash('sha256')
    .update(previous)
    .update(JSON.stringify([instanceId, seq, at, actor, events]))
    .digest();
}

/** What followed from a command, as far as an auditor cares. */
export function eventsOf(changes: Change[], rootId: string): AuditEvent[] {
  return changes.flatMap((change): AuditEvent[] => {
    const element = change.node.id;
    switch (change.type) {
      case 'task-created':
        return [
          {
            type: 'task-created',
            task: change.task.id,
            element,
            assignee: change.task.assignee ?? undefined,
          },
        ];
      case 'task-ended':
        return change.reason === null
          ? []
          : [{ type: 'task-cancelled', task: change.task.id, reason: change.reason }];
      case 'saga-requested':
        return [{ type: 'saga-requested', element, saga: change.saga, input: change.input }];
      case 'process-started':
        return change.callerId
          ? [{ type: 'called', instance: change.instanceId, definition: change.token.process?.definitionId }]
          : [];
      case 'process-ended':
        if (change.instanceId !== rootId)
          return [{ type: 'call-ended', instance: change.instanceId, reason: change.reason ?? undefined }];
        return [
          { type: 'ended', element: change.endElementId ?? undefined, reason: change.reason ?? undefined },
        ];
      default:
        return [];
    }
  });
}
