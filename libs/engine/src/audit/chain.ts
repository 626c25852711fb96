import type { AuditEvent } from '@countersign/audit';
import type { Change } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import type { EngineContext } from '../context.js';
import type { InstanceRow } from '../storage/instance-row.js';

/** Each root instance has a chain of its own, whose head is in its row: the lock that is held already orders it. */
export function appendEntry(
  { audit }: EngineContext,
  tx: Transaction,
  instance: InstanceRow,
  act: { at: number; actor: string | null; events: AuditEvent[] },
): void {
  const head = audit.append(
    tx,
    { chain: instance.id, seq: instance.auditSeq, hash: instance.auditHash },
    act,
  );
  instance.auditSeq = head.seq;
  instance.auditHash = head.hash;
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
