import type { Amount, Payment } from '@countersign/client';
import type { Urls } from '@countersign/local-stack';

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

export function temporalWebLink({ temporalWeb }: Urls, { workflowId }: { workflowId: string }): string {
  return `${temporalWeb}/namespaces/default/workflows/${encodeURIComponent(workflowId)}`;
}
