import type { Amount, Payment } from '@countersign/client';
import type { System } from '../system/system.js';

export const describeAmount = ({ value, currency }: Amount) => `${value} ${currency}`;

export function describePayment({
  correlationId,
  amount,
  creditorName,
  status,
  ...payment
}: Payment): string {
  const notes = [
    [payment.reason, payment.reasonText].filter(Boolean).join(': '),
    payment.retryable && 'it may be sent again under a new id',
    payment.replayed && 'sent before, so nothing more was paid',
  ].filter(Boolean);
  const outcome = notes.length > 0 ? `${status} (${notes.join('; ')})` : status;
  return `Payment ${correlationId} of ${describeAmount(amount)} to ${creditorName}: ${outcome}`;
}

/** Just the workflow's id, if nobody has said where Temporal Web is. */
export function temporalWebLink(
  { temporalWeb, temporalNamespace = 'default' }: System['urls'],
  { workflowId }: { workflowId: string },
): string {
  if (temporalWeb === undefined) return `Workflow ${workflowId}`;
  return `${temporalWeb}/namespaces/${temporalNamespace}/workflows/${encodeURIComponent(workflowId)}`;
}
