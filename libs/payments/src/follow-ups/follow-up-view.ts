import type { followUps } from '@countersign/contracts';
import { workflowIdOf } from '@countersign/saga';
import type { Run } from '@countersign/saga-host';
import { reasonInWords } from '../reasons.js';
import { RELEASE, RETURN, stands, type FollowUp, type FollowUpKind } from './follow-up.js';

export type FollowUpView = followUps.FollowUp;

export function followUpView(run: Run<FollowUp>): FollowUpView {
  const { correlationId, saga, status, reason, input } = run;
  return {
    correlationId,
    kind: saga,
    status,
    reason: reason ?? undefined,
    reasonText: reasonInWords(saga, reason),
    retryable: run.retryable || undefined,
    ...asRequested(input),
    amount: input.amount,
    fromAccount: input.debtorAccount,
    toAccount: input.creditAccount,
    requestedBy: run.initiator,
    createdAt: run.createdAt,
    endedAt: run.endedAt ?? undefined,
    cancelRequested: run.cancelRequested || undefined,
    workflowId: workflowIdOf(saga, correlationId),
  };
}

export function asRequested({
  payment,
  returnReason,
  to,
  authority,
  note,
}: FollowUp): Pick<FollowUp, 'payment' | 'returnReason' | 'to' | 'authority' | 'note'> {
  return { payment, returnReason, to, authority, note };
}

/**
 * What a payment says of its follow-ups: of each kind the one that stands, or else the last. Its caller learns of
 * one only once it has settled, since a request may be about a fraud of theirs.
 */
export function summariesOf(
  attempts: Run<FollowUp>[],
  forStaff: boolean,
): Record<FollowUpKind, followUps.FollowUpSummary | undefined> {
  const summaryOf = (kind: FollowUpKind) => {
    const shown = attempts.filter(({ saga, status }) => saga === kind && (forStaff || status === 'settled'));
    const run = shown.find(stands) ?? shown.at(-1);
    if (!run) return undefined;
    const { correlationId, status, endedAt, input } = run;
    return {
      correlationId,
      status,
      returnReason: input.returnReason,
      to: input.to,
      endedAt: endedAt ?? undefined,
    };
  };
  return { return: summaryOf(RETURN), release: summaryOf(RELEASE) };
}
