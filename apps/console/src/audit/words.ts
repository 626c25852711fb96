import type { AuditEntry, ServiceName } from '@countersign/client';
import { labelOf } from '../format/words.js';

export const SERVICE_NAMES: Record<ServiceName, string> = {
  tasks: 'Task service',
  payments: 'Payment service',
};
export const SERVICES = ['tasks', 'payments'] as const;

export const actorOf = ({ actor }: AuditEntry): string => actor ?? 'The system';

export function headlineOf({ events }: AuditEntry): string {
  const types = [...new Set(events.map(({ type }) => type))];
  return labelOf(types.join(', ')) || 'Moved on';
}

/** The details that say most, in the order in which a person would ask for them. */
const TELLING = [
  'request',
  'decision',
  'status',
  'name',
  'reason',
  'refusal',
  'note',
  'message',
  'answer',
  'element',
];

export function gistOf({ events }: AuditEntry): string {
  const details = events.flatMap((event) => {
    const said: Record<string, unknown> = { ...event, ...(event.variables as object | undefined) };
    return TELLING.map((name) => said[name]).filter((value) => typeof value === 'string');
  });
  return details.join(' · ');
}
