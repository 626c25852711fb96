import type { FollowUpKind, FollowUpSummary, Payment } from '@countersign/client';
import { Button } from '@mantine/core';
import { useState } from 'react';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { AskForFollowUp } from './ask-for-follow-up.js';
import { CancelButton } from './cancel-button.js';
import { hasEnded, type Saga } from './use-saga.js';

/** Offers what the saga's state and the person's roles allow. The service decides. */
export function SagaActions({ saga: { timeline, payment, followUp } }: { saga: Saga }) {
  const { person } = useSignedIn();
  const [asking, setAsking] = useState<FollowUpKind>();
  const { saga, correlationId, entries } = timeline;

  if (!hasEnded(timeline)) {
    const mayCancel =
      holds(person, Roles.operators) ||
      (followUp ? followUp.requestedBy === person.subject : holds(person, Roles.payments));
    if (!mayCancel || entries.some(({ kind }) => kind === 'cancel')) return null;
    return (
      <CancelButton what={saga} cancel={(client) => client.cancelSaga(saga, correlationId)}>
        A cancel can win until the funds are booked, and a review may have to end first. This page will say
        what came of it.
      </CancelButton>
    );
  }

  if (saga !== 'payment' || !payment || !holds(person, Roles.operators, Roles.compliance)) return null;
  const kind = followUpOpenTo(payment);
  return (
    <>
      {kind && (
        <Button variant="default" onClick={() => setAsking(kind)}>
          Ask for a {kind}
        </Button>
      )}
      {asking && <AskForFollowUp kind={asking} payment={payment} onClose={() => setAsking(undefined)} />}
    </>
  );
}

function followUpOpenTo(payment: Payment): FollowUpKind | undefined {
  const isFree = (attempt?: FollowUpSummary) =>
    !attempt || ['rejected', 'cancelled'].includes(attempt.status);
  if ([payment.status, payment.return?.status].includes('blocked'))
    return isFree(payment.release) ? 'release' : undefined;
  return payment.status === 'settled' && isFree(payment.return) ? 'return' : undefined;
}
